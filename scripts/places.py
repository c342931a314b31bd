"""Writes the tables in app/domain/src/place, from Unicode's CLDR and the system's tz database.

Run it from the repository's root, after `pip install babel`, which carries CLDR's data.
"""

from collections.abc import Iterable
from pathlib import Path

from babel import Locale
from babel.core import get_cldr_version, get_global
from babel.numbers import get_territory_currencies

ZONEINFO = Path("/usr/share/zoneinfo")
LOCALES = [Locale("en"), Locale("zh")]
# zone.tab lists a country's zones by geography. These are where most of its people live.
MAIN_ZONES = """America/Nuuk America/Sao_Paulo America/Toronto Asia/Tashkent Australia/Sydney
    Europe/Kyiv Europe/Moscow Pacific/Pohnpei""".split()
# China's time is named for its capital, though its zone is not.
CITIES = {"Asia/Shanghai": ["Beijing", "北京"]}
# Where CLDR's first currency is out of date, or is a neighbour's.
CURRENCIES = {"BG": "EUR", "BT": "BTN", "CW": "XCG", "LS": "LSL", "NA": "NAD", "SX": "XCG", "ZW": "USD"}


def rows(name: str) -> list[list[str]]:
    lines = (ZONEINFO / name).read_text().splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def write(name: str, columns: str, table: Iterable[list[str]]) -> None:
    head = f"# {columns}. Made by scripts/places.py from CLDR {get_cldr_version()}, © Unicode, Inc. (Unicode-3.0).\n"
    lines = "".join("\t".join(row).rstrip() + "\n" for row in table)
    Path("app/domain/src/place", name).write_text(head + lines)


def country(code: str) -> list[str]:
    currency = CURRENCIES.get(code) or [*get_territory_currencies(code), "USD"][0]
    return [code, *(locale.territories[code] for locale in LOCALES), currency]


places = sorted(rows("zone.tab"), key=lambda row: (row[0], row[2] not in MAIN_ZONES))
listed = {row[2] for row in places}
links = {row[2]: row[1] for row in rows("tzdata.zi") if row[0] == "L"}
cldr_ids = get_global("zone_aliases")


def zone(country_code: str, name: str) -> list[str]:
    cldr_id = name if name in LOCALES[1].time_zones else cldr_ids.get(name, name)
    plain = name.rsplit("/", 1)[1].replace("_", " ")
    cities = [locale.time_zones.get(cldr_id, {}).get("city", plain) for locale in LOCALES]
    others = {old for old, new in [*links.items(), *cldr_ids.items()] if new in (name, cldr_id)}
    return [name, *CITIES.get(name, cities), country_code, " ".join(sorted((others | {cldr_id}) - listed))]


codes = sorted([row[0] for row in rows("iso3166.tab")] + ["XK"])
write("countries.tsv", "Code, English, Chinese, currency", map(country, codes))
write("zones.tsv", "Id, English city, Chinese city, country, other ids", (zone(row[0], row[2]) for row in places))
in_use = {code for history in get_global("territory_currencies").values() for code, _, end, _ in history if not end}
named = sorted((in_use | set(CURRENCIES.values())) & LOCALES[1].currencies.keys())
write("currencies.tsv", "Code, English, Chinese", ([code, *(it.currencies[code] for it in LOCALES)] for code in named))
