#include "traces/corpus.h"

#include <oneapi/tbb/parallel_sort.h>

namespace heddle {

SortedCorpus sort_corpus(const Corpus& corpus) {
  SortedCorpus sorted{Corpus(corpus.alphabet.sorted()), {}};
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
    sorted.corpus.add(translate(corpus[trace], mapping), corpus.objects(trace));
  }
  return sorted;
}

}  // namespace heddle
