#include "learn/dsm_im/dsm_im.h"

#include <oneapi/tbb/parallel_for.h>

#include "automata/minimize.h"
#include "learn/cover.h"
#include "learn/dsm_im/candidates.h"

namespace heddle {
namespace {

/// An event that occurs less often says too little about what may stand beside it.
constexpr std::uint64_t kMinSupport = 10;

}  // namespace

Dfa learn_dsm_im(const Corpus& corpus, const MiningOptions& options) {
  const Adjacency pairs(corpus);
  const std::vector<Dfa> candidates = cluster_candidates(corpus, pairs, options);
  std::vector<double> scores(candidates.size());
  tbb::parallel_for(std::size_t{0}, candidates.size(), [&](std::size_t i) {
    scores[i] = pair_accuracy(candidates[i], corpus, pairs).f();
  });
  const auto best = std::max_element(scores.begin(), scores.end()) - scores.begin();

  options.progress("refining by invariants");
  // The sample may miss paths, and a model that rejects its own traces would raise false alarms.
  Dfa dfa = minimize(cover(candidates[static_cast<std::size_t>(best)], corpus));
  for (const Rule& invariant : mine_adjacent_invariants(pairs, kMinSupport)) {
    if (!satisfies(dfa, invariant)) dfa = enforce(dfa, invariant);
  }
  return dfa;
}

}  // namespace heddle
