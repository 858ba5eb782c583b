#pragma once

// Protocols like those of real APIs, and clients with skewed habits that walk them.

#include "core/random.h"
#include "model/model.h"

namespace heddle::testing {

/// A minimal protocol of 3 to 10 states and 7 to 18 events: a create, calls that move between
/// phases, calls that work within some phases, observers, and usually a destroy.
Model generate_protocol(Random& random);

using TraceSource = std::function<Trace(Random&)>;

/// A correct trace with one call put in that is illegal there, whatever its outcome.
Trace with_fault(const TraceSource& source, const Model& protocol, Random& random);

/// What a client's preferences depend on.
enum class Habits : std::uint8_t {
  kByEvent,  ///< It has favourite calls.
  kByState,  ///< It has favourite calls in each state.
  kBursty,   ///< Both, and it tends to repeat its last call.
};

/// Four clients of one protocol, some busier than others.
class Clients {
 public:
  Clients(Model protocol, Habits habits, Random& random);

  Trace operator()(Random& random) const;

 private:
  Model protocol_;
  Habits habits_;
  std::vector<Table<double>> preferences_;
  std::vector<double> shares_;
};

}  // namespace heddle::testing
