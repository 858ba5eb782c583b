-- For wrk: lists from a random item, some past the last one.
function request()
  return wrk.format("GET", "/items/" .. math.random(1, 1010))
end
