-- Makes wrk cycle through prepared requests and check every answer.
--
-- Arguments  a file with a cookie and a form on each line (an empty file means plain GETs), and
--            the text that each answer must contain
-- Prints     as its last line: requests a second, p50 and p99 in ms, and the number of failures

local threads, requests, index, expected = {}, {}, 0, nil
-- This is global so that done() can read it from the thread.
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
  index = index % #requests + 1
  return requests[index]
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
