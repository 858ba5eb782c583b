#pragma once

#include <functional>

#include "core/alphabet.h"
#include "core/duration.h"
#include "traces/values.h"

namespace heddle {

/// One object, as a file gives it.
struct ReadTrace {
  TraceView events;
  std::span<const ValuationId> history;  ///< A valuation for each event, or empty.
  const Location& where;
  Times times = {};
  std::span<const std::uint32_t> lines = {};  ///< Of each event, where each has its own.
};

/// Where a reader puts what it finds. It adds new events and values to the tables.
struct TraceSink {
  Alphabet& alphabet;
  ValueTable* values;  ///< Null if they are not wanted.
  std::function<void(const ReadTrace&)> take;
  /// Told the hash of each call's description, before the traces that it holds for.
  std::function<void(std::string_view, std::string_view, const Location&)> take_hash =
      [](auto, auto, const auto&) {};
};

}  // namespace heddle
