#pragma once

#include "rules/contracts.h"

namespace heddle {

/// Valuations in which every comparison comes out the same are one situation.
enum class Situation : std::uint32_t {};
inline constexpr Situation kNoSample{0};

/// A corpus's values, as the steps that its events make between situations.
class Situations {
 public:
  struct Step {
    Situation before;
    EventId event;
    Situation after;
    auto operator<=>(const Step&) const = default;
  };

  explicit Situations(const Corpus& corpus);

  Orders order(Situation situation, std::size_t comparison) const {
    return orders_[index(situation)][comparison];
  }

  Condition comparisons;  ///< Those that come out in more than one way.
  /// With how much each says. Repeats, in one trace or in equal ones, add only a logarithm.
  std::map<Step, double> steps;
  std::vector<Step> births;
  std::vector<Situation> ends;

 private:
  SequenceSet<Orders> orders_;
};

}  // namespace heddle
