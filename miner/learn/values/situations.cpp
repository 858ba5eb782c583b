#include "learn/values/situations.h"

#include <bit>
#include <cmath>

#include "core/sort_unique.h"

namespace heddle {

Situations::Situations(const Corpus& corpus) : comparisons(find_comparisons(corpus)) {
  std::erase_if(comparisons,
                [](const Invariant& invariant) { return std::has_single_bit(invariant.orders); });
  const ValueTable& values = corpus.values();
  std::vector<Situation> of_valuation;
  std::vector<Orders> orders(comparisons.size() + 1);
  for (const ValuationId valuation : Ids<ValuationId>(values.size())) {
    for (std::size_t i = 0; i < comparisons.size(); ++i)
      orders[i] = order_of(comparisons[i].comparison, values, valuation);
    orders.back() = valuation == kNotSampled ? 0 : 1;
    of_valuation.push_back(static_cast<Situation>(orders_.insert(orders).first));
  }
  std::map<std::pair<const EventId*, Step>, double> repeats;
  corpus.for_each_sampled([&](TraceView events, std::span<const ValuationId> history,
                              std::uint64_t objects) {
    const auto after = [&](std::size_t i) { return of_valuation[index(history[i])]; };
    if (events[0] != kGap && history[0] != kNotSampled)
      births.push_back({kNoSample, events[0], after(0)});
    if (events.back() != kGap) ends.push_back(after(events.size() - 1));
    for (std::size_t i = 1; i < events.size(); ++i) {
      const bool is_known =
          history[i - 1] != kNotSampled && (history[i] != kNotSampled || i + 1 == events.size());
      if (events[i] != kGap && is_known)
        repeats[{events.data(), {after(i - 1), events[i], after(i)}}] +=
            static_cast<double>(objects);
    }
  });
  for (const auto& [key, count] : repeats) steps[key.second] += 1 + std::log(count);
  sort_unique(births);
  sort_unique(ends);
}

}  // namespace heddle
