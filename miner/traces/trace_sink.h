#pragma once

#include <functional>

#include "core/alphabet.h"
#include "traces/values.h"

namespace heddle {

/// One object, as a file gives it.
struct ReadTrace {
  TraceView events;
  std::span<const ValuationId> history;  ///< A valuation for each event, or empty.
  const Location& where;
};

/// Where a reader puts what it finds. It adds new events and values to the tables.
struct TraceSink {
  Alphabet& alphabet;
  ValueTable* values;  ///< Null if they are not wanted.
  std::function<void(const ReadTrace&)> take;
};

}  // namespace heddle
