//! The states and provinces that carriers want as abbreviations.

use crate::{refusal::Reason, text};

// Each entry is an abbreviation, a space and a name.
const UNITED_STATES: &str = "AL Alabama,AK Alaska,AZ Arizona,AR Arkansas,CA California,CO Colorado,\
    CT Connecticut,DE Delaware,DC District of Columbia,DC Washington DC,FL Florida,GA Georgia,HI Hawaii,\
    ID Idaho,IL Illinois,IN Indiana,IA Iowa,KS Kansas,KY Kentucky,LA Louisiana,ME Maine,MD Maryland,\
    MA Massachusetts,MI Michigan,MN Minnesota,MS Mississippi,MO Missouri,MT Montana,NE Nebraska,NV Nevada,\
    NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York,NC North Carolina,ND North Dakota,OH Ohio,\
    OK Oklahoma,OR Oregon,PA Pennsylvania,RI Rhode Island,SC South Carolina,SD South Dakota,TN Tennessee,\
    TX Texas,UT Utah,VT Vermont,VA Virginia,WA Washington,WV West Virginia,WI Wisconsin,WY Wyoming,\
    AS American Samoa,GU Guam,MP Northern Mariana Islands,PR Puerto Rico,VI Virgin Islands,\
    AA Armed Forces Americas,AE Armed Forces Europe,AP Armed Forces Pacific";
const CANADA: &str = "AB Alberta,BC British Columbia,BC Colombie-Britannique,MB Manitoba,NB New Brunswick,\
    NB Nouveau-Brunswick,NL Newfoundland and Labrador,NL Newfoundland,NT Northwest Territories,NS Nova Scotia,\
    NS Nouvelle-Ecosse,NU Nunavut,ON Ontario,PE Prince Edward Island,PE PEI,QC Quebec,SK Saskatchewan,YT Yukon";
const AUSTRALIA: &str = "ACT Australian Capital Territory,NSW New South Wales,NT Northern Territory,\
    QLD Queensland,SA South Australia,TAS Tasmania,VIC Victoria,WA Western Australia";

/// Turns a region's name or abbreviation into the abbreviation. In a country that uses none, it
/// stays as it was typed.
pub(super) fn read(typed: String, country: &str) -> Result<String, Reason> {
    let (all, example) = match country {
        "US" => (UNITED_STATES, "NY"),
        "CA" => (CANADA, "ON"),
        "AU" => (AUSTRALIA, "NSW"),
        _ => return Ok(typed),
    };
    let (wanted, mut entries) = (fold(&typed), all.split(',').filter_map(|it| it.split_once(' ')));
    let found = entries.find(|(short, long)| fold(short) == wanted || fold(long) == wanted);
    let unknown = || Reason::UnknownRegion { example: example.to_owned() };
    found.map(|(short, _)| short.to_owned()).ok_or_else(unknown)
}

fn fold(region: &str) -> String {
    let ascii = deunicode::deunicode(&text::plain(region)).to_lowercase();
    ascii.replace(|c: char| !c.is_ascii_alphabetic(), "")
}
