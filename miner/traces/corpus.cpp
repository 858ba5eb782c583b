#include "traces/corpus.h"

#include <oneapi/tbb/parallel_sort.h>

namespace heddle {

namespace {

Alphabet by_frequency(const Corpus& corpus) {
  std::vector<std::tuple<std::int64_t, std::int64_t, std::string>> ranks;
  for (const std::string& name : corpus.alphabet.names()) ranks.emplace_back(0, 0, name);
  for (const TraceId trace : corpus.traces()) {
    std::int64_t position = 0;
    for (const EventId event : corpus[trace]) {
      if (event == kGap) continue;
      --std::get<0>(ranks[index(event)]);
      std::get<1>(ranks[index(event)]) += position++;
    }
  }
  std::sort(ranks.begin(), ranks.end());
  Alphabet alphabet;
  for (const auto& [count, positions, name] : ranks) alphabet.intern(name);
  return alphabet;
}

}  // namespace

void Corpus::add_values(TraceId trace, std::span<const ValuationId> history,
                        std::uint64_t objects) {
  if (std::ranges::all_of(history, [](ValuationId valuation) { return valuation == kNotSampled; }))
    return;
  if (values_->histories.total_length() > ValueTable::kMaxValues) return;
  sampled_[{trace, values_->histories.insert(history).first}] += objects;
}

void Corpus::add_from(const Corpus& other, TraceId trace, TraceView events) {
  const TraceId own = add(events, other.objects(trace));
  for (auto at = other.sampled_.lower_bound({trace, 0});
       at != other.sampled_.end() && at->first.first == trace; ++at) {
    values_ = other.values_;
    sampled_[{own, at->first.second}] += at->second;
  }
}

SortedCorpus sort_corpus(const Corpus& corpus) {
  SortedCorpus sorted{Corpus(by_frequency(corpus)), {}};
  const std::vector<EventId> mapping = sorted.corpus.alphabet.adopt(corpus.alphabet);
  const auto rank = [&](EventId event) { return event == kGap ? kGap : mapping[index(event)]; };

  for (const TraceId trace : corpus.traces()) sorted.original.push_back(trace);
  tbb::parallel_sort(sorted.original, [&](TraceId left, TraceId right) {
    const TraceView a = corpus[left];
    const TraceView b = corpus[right];
    const auto [in_a, in_b] = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
    return in_b != b.end() && (in_a == a.end() || rank(*in_a) < rank(*in_b));
  });
  for (const TraceId trace : sorted.original) {
    sorted.corpus.add_from(corpus, trace, translate(corpus[trace], mapping));
  }
  return sorted;
}

}  // namespace heddle
