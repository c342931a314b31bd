-- For wrk. Its arguments are a file with a cookie and a form on each line, or empty for plain GETs,
-- and the text that each answer must have. Its last line is the rate, p50, p99 and wrong answers.

local threads, requests, turn, expected = {}, {}, 0, nil
wrong = 0

function setup(thread)
  threads[#threads + 1] = thread
end

function init(arguments)
  for line in io.lines(arguments[1]) do
    local cookie, form = line:match('(%S+) (.*)')
    local headers = { Cookie = cookie, ['Content-Type'] = 'application/x-www-form-urlencoded' }
    requests[#requests + 1] = wrk.format('POST', nil, headers, form)
  end
  requests[1] = requests[1] or wrk.format('GET')
  expected = arguments[2]
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end

function response(status, _, body)
  if status ~= 200 or not body:find(expected, 1, true) then
    wrong = wrong + 1
  end
end

function done(summary, latency)
  local errors = summary.errors
  local failed = threads[1]:get('wrong') + errors.connect + errors.read + errors.write + errors.timeout
  local rate = summary.requests / summary.duration * 1e6
  print(table.concat({ rate, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3, failed }, ' '))
end
