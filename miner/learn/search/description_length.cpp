#include "learn/search/description_length.h"

#include <algorithm>
#include <cmath>

#include "learn/log_gamma.h"

namespace heddle {

namespace {

// Pseudo-counts: of an event being allowed in a state or missing there, and of its edge being a
// self-loop or a move. Small ones make a regular automaton cheap.
constexpr double kAllowedPrior = 0.5;
constexpr double kMissingPrior = 0.8;
constexpr double kLoopPrior = 0.3;
constexpr double kMovePrior = 0.5;

bool is_unused(std::span<const double> counts) {
  return std::ranges::all_of(counts, [](double count) { return count < kNoCount; });
}

}  // namespace

double DescriptionLength::row_cost(StateId state, const Counts& counts) {
  double sum = 0;
  double allowed = 0;
  double cost = 0;
  for (const EventId symbol : counts.symbols()) {
    const double count = counts(state, symbol);
    if (count < kNoCount) continue;
    if (std::exchange(known_counts_(state, symbol), count) != count) {
      known_terms_(state, symbol) = -log_gamma(count + 1);
    }
    cost += known_terms_(state, symbol);
    sum += count;
    ++allowed;
  }
  return cost + log_gamma(sum + allowed) - log_gamma(allowed);
}

double DescriptionLength::column_cost(const Dfa& dfa, const Counts& counts, EventId symbol,
                                      std::size_t states) {
  const auto k = static_cast<double>(states);
  const bool is_event = symbol != counts.end_symbol() && frame_.is_free(symbol);

  // Chances multiply up to one logarithm, which is what takes the time.
  double chance = 1;
  double cost = 0;
  const auto pay = [&](double factor) {
    chance *= factor;
    if (chance < 1e-200) cost -= std::log(std::exchange(chance, 1));
  };
  arrivals_.assign(dfa.size(), 0);
  double allowed = 0;
  for (const StateId from : inner_) {
    if (counts(from, symbol) < kNoCount) continue;
    pay((allowed + kAllowedPrior) / (allowed + kAllowedPrior + kMissingPrior));
    if (is_event) {
      const StateId to = dfa.next(from, symbol);
      if (to != from) pay(arrivals_[index(to)]++ + kMovePrior / k);
      pay(1 / (allowed + kLoopPrior + kMovePrior));
    }
    ++allowed;
  }
  // A self-loop on a state that the event also leads to is one more arrival there.
  double loops = 0;
  for (const StateId from : inner_) {
    if (!is_event || counts(from, symbol) < kNoCount || dfa.next(from, symbol) != from) continue;
    pay(arrivals_[index(from)] > loops ? arrivals_[index(from)] + kMovePrior / k
                                       : loops++ + kLoopPrior);
  }
  for (auto state = static_cast<std::size_t>(allowed); state < states; ++state) {
    const double missing = static_cast<double>(state) - allowed;
    pay((missing + kMissingPrior) / (allowed + missing + kAllowedPrior + kMissingPrior));
  }
  return cost - std::log(chance);
}

double DescriptionLength::operator()(const Dfa& dfa, const Counts& counts) {
  if (known_counts_.state_count() < dfa.size()) {
    known_counts_ = known_terms_ = Counts(dfa.size(), dfa.event_count());
  }
  double data = 0;
  inner_.clear();
  for (const StateId state : dfa.states()) {
    if (is_unused(counts.row(state))) continue;
    data += row_cost(state, counts);
    const bool only_ends = is_unused(counts.row(state).first(dfa.event_count()));
    const bool is_outer =
        (state == kStart && !frame_.openers.empty()) || (only_ends && !frame_.closers.empty());
    if (!is_outer) inner_.push_back(state);
  }
  const std::size_t states = std::max<std::size_t>(inner_.size(), 1);
  // The states' numbers mean nothing, so they need not be sent.
  double automaton = -log_gamma(static_cast<double>(states));
  for (const EventId symbol : counts.symbols())
    automaton += column_cost(dfa, counts, symbol, states);
  return data + automaton;
}

}  // namespace heddle
