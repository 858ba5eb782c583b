#include "rules/formulas.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "automata/ltl_evaluator.h"
#include "core/sort_unique.h"
#include "core/text.h"

namespace heddle {
namespace {

using ltl::Letter;
using ltl::Operator;

constexpr double kMostBindings = 20'000'000;

struct Tally {
  std::uint32_t tests = 0;
  std::uint32_t failures = 0;
};

struct Total {
  std::uint64_t tests = 0;
  std::uint64_t failures = 0;

  template <class Part>
  void add(const Part& part, std::uint64_t times) {
    tests += part.tests * times;
    failures += part.failures * times;
  }
};

/// Where an event occurs: the trace's number above its position.
using Place = std::uint64_t;

/// Adds the tests that `node` is put to at one position. `each` gets those under a G.
void count_tests(const ltl::Formula& formula, std::size_t node, const ltl::Truths& truths,
                 Tally& once, Tally* each) {
  const auto [op, left, right] = formula.nodes[node];
  if (op == Operator::kAnd) {
    count_tests(formula, left, truths, once, each);
    count_tests(formula, right, truths, once, each);
  } else if (op == Operator::kAlways && each != nullptr) {
    count_tests(formula, left, truths, *each, nullptr);
  } else if (op != Operator::kImplies || truths[left]) {
    ++once.tests;
    once.failures += truths[node] ? 0 : 1;
  }
}

/// The template for all bindings that give events the same letters.
struct Checker {
  Checker(const ltl::Formula& formula, std::span<const Letter> letters)
      : automaton(formula, letters) {
    for (const ltl::Truths& truths : automaton.truths) {
      count_tests(formula, formula.nodes.size() - 1, truths, at_start.emplace_back(),
                  &at_each.emplace_back());
    }
  }

  ltl::BackwardAutomaton automaton;
  std::vector<Tally> at_start;
  std::vector<Tally> at_each;

  /// Reads `count` times the letter of that column. Repeats of one letter soon change no state.
  void read(StateId& state, EventId column, std::size_t count, Total& total) const {
    for (; count > 0; --count) {
      const StateId before = std::exchange(state, automaton.dfa.next(state, column));
      total.add(at_each[index(state)], state == before ? count : 1);
      if (state == before) return;
    }
  }

  /// Before the first letter is read: the run of no event is a test only where it fails.
  Total at_end() const { return {at_each[0].failures, at_each[0].failures}; }

  /// Of a trace with none of the formula's events, whose letter is the first.
  Total of_unconcerned(std::size_t length) const {
    Total total = at_end();
    StateId state = kStart;
    read(state, EventId{}, length, total);
    total.add(at_start[index(state)], 1);
    return total;
  }
};

class TemplateMiner {
 public:
  TemplateMiner(const ltl::Formula& formula, const Corpus& corpus, const TemplateOptions& options)
      : formula_(formula),
        corpus_(corpus),
        options_(options),
        fixed_letters_(corpus.alphabet.size()),
        places_(corpus.alphabet.size()) {
    for (std::size_t atom = 0; atom < formula.atoms.size(); ++atom) {
      const auto& [name, is_quoted] = formula.atoms[atom];
      if (is_quoted || std::ranges::count(options.fixed_events, name) > 0) {
        fix(atom);
      } else {
        variables_.push_back(atom);
      }
    }
    std::ranges::sort(variables_, {}, [&](std::size_t atom) { return formula.atoms[atom].name; });
    const Alphabet sorted = corpus.alphabet.sorted();
    for (const std::string& name : sorted.names()) events_.push_back(*corpus.alphabet.find(name));
    for (const TraceId trace : corpus.traces()) {
      if (!first_piece(corpus[trace]).ends) continue;
      objects_by_length_[corpus[trace].size()] += corpus.objects(trace);
      for (Place place = Place{index(trace)} << 32; const EventId event : corpus[trace])
        places_[index(event)].push_back(place++);
    }
    if (objects_by_length_.empty())
      throw Error("every trace has a gap, and a formula needs whole ones");
  }

  std::vector<Instance> run() const {
    const double count = std::pow(events_.size(), variables_.size());
    if (count > kMostBindings) {
      throw Error("{} over {} make more than {} bindings; put fixed events in quotes",
                  counted(variables_.size(), "variable"), counted(events_.size(), "event"),
                  with_commas(static_cast<std::uint64_t>(kMostBindings)));
    }
    struct Worker {
      Checkers checkers;
      std::map<std::size_t, Instance> found;
    };
    tbb::enumerable_thread_specific<Worker> workers;
    tbb::parallel_for(std::size_t{0}, static_cast<std::size_t>(count), [&](std::size_t number) {
      Worker& worker = workers.local();
      if (auto instance = check(binding(number), worker.checkers))
        worker.found.emplace(number, std::move(*instance));
    });
    std::map<std::size_t, Instance> found;
    for (Worker& worker : workers) found.merge(worker.found);
    std::vector<Instance> instances;
    instances.reserve(found.size());
    for (auto& [number, instance] : found) instances.push_back(std::move(instance));
    return instances;
  }

 private:
  using Checkers = std::map<std::vector<Letter>, Checker>;

  void fix(std::size_t atom) {
    bool occurs = false;
    for (const EventId event : corpus_.alphabet.events()) {
      if (!stands_for(formula_.atoms[atom].name, corpus_.alphabet.name(event))) continue;
      fixed_letters_[index(event)] |= Letter{1} << atom;
      occurs = true;
    }
    if (!occurs)
      throw Error("the formula names the event '{}', which no trace has",
                  formula_.atoms[atom].name);
  }

  Trace binding(std::size_t number) const {
    Trace events(variables_.size());
    for (std::size_t i = events.size(); i-- > 0; number /= events_.size())
      events[i] = events_[number % events_.size()];
    return events;
  }

  struct Cursor {
    std::span<const Place> places;
    EventId column;
  };

  /// Visits only where the formula's events occur, from the last on. Gives up at a failure, if none
  /// is allowed.
  std::optional<Total> count(const Checker& checker, std::vector<Cursor>& cursors) const {
    const auto latest = [&] {
      Cursor* best = nullptr;
      for (Cursor& cursor : cursors) {
        if (!cursor.places.empty() &&
            (best == nullptr || cursor.places.back() > best->places.back()))
          best = &cursor;
      }
      return best;
    };
    Total all;
    for (Cursor* cursor = latest(); cursor != nullptr;) {
      const auto trace = static_cast<TraceId>(cursor->places.back() >> 32);
      const std::size_t length = corpus_[trace].size();
      Total own = checker.at_end();
      StateId state = kStart;
      std::size_t left = length;
      for (; cursor != nullptr && cursor->places.back() >> 32 == index(trace); cursor = latest()) {
        const auto position = static_cast<std::uint32_t>(cursor->places.back());
        cursor->places = cursor->places.first(cursor->places.size() - 1);
        checker.read(state, EventId{}, std::exchange(left, position) - position - 1, own);
        checker.read(state, cursor->column, 1, own);
        if (own.failures > 0 && options_.min_confidence >= 1) return std::nullopt;
      }
      checker.read(state, EventId{}, left, own);
      own.add(checker.at_start[index(state)], 1);
      if (own.failures > 0 && options_.min_confidence >= 1) return std::nullopt;
      // It is counted among the unconcerned below, so that is taken off; unsigned sums wrap.
      all.add(own, corpus_.objects(trace));
      all.add(checker.of_unconcerned(length), -corpus_.objects(trace));
    }
    for (const auto& [length, objects] : objects_by_length_)
      all.add(checker.of_unconcerned(length), objects);
    return all;
  }

  std::optional<Instance> check(const Trace& bound, Checkers& checkers) const {
    std::vector<Letter> letters = fixed_letters_;
    for (std::size_t i = 0; i < bound.size(); ++i) {
      if (letters[index(bound[i])] != 0 && !options_.allow_same_bindings) return std::nullopt;
      letters[index(bound[i])] |= Letter{1} << variables_[i];
    }
    std::vector<Letter> distinct = letters;
    distinct.push_back(0);
    sort_unique(distinct);
    const Checker& checker = checkers.try_emplace(distinct, formula_, distinct).first->second;
    std::vector<Cursor> cursors;
    for (std::size_t event = 0; event < letters.size(); ++event) {
      if (letters[event] != 0)
        cursors.push_back({places_[event],
                           static_cast<EventId>(std::ranges::lower_bound(distinct, letters[event]) -
                                                distinct.begin())});
    }
    const std::optional<Total> total = count(checker, cursors);
    if (!total) return std::nullopt;
    Instance instance{.support = total->tests - total->failures, .potential = total->tests};
    if (instance.support < options_.min_support || instance.confidence() < options_.min_confidence)
      return std::nullopt;
    describe(bound, instance);
    return instance;
  }

  void describe(const Trace& bound, Instance& instance) const {
    std::vector<std::string> names;
    names.reserve(formula_.atoms.size());
    for (const ltl::Atom& atom : formula_.atoms) names.push_back(atom.name);
    for (std::size_t i = 0; i < bound.size(); ++i) {
      std::string& name = names[variables_[i]];
      instance.bindings.emplace_back(name, corpus_.alphabet.name(bound[i]));
      name = instance.bindings.back().second;
    }
    for (std::string& name : names) name.insert(0, 1, '"').push_back('"');
    instance.text = ltl::spell(formula_, names);
  }

  const ltl::Formula& formula_;
  const Corpus& corpus_;
  const TemplateOptions& options_;
  std::vector<Letter> fixed_letters_;
  std::vector<std::vector<Place>> places_;  ///< By event, in the traces without a gap.
  std::map<std::size_t, std::uint64_t> objects_by_length_;
  std::vector<std::size_t> variables_;
  std::vector<EventId> events_;  ///< By name.
};

}  // namespace

ltl::Formula parse_formula(std::string_view text, const Location& where) {
  return ltl::parse(text, where, ltl::CapitalWords::kAreAmbiguous);
}

Dfa to_dfa(const ltl::Formula& formula, const Alphabet& alphabet) {
  std::vector<Letter> letters(alphabet.size());
  for (const EventId event : alphabet.events()) {
    for (std::size_t atom = 0; atom < formula.atoms.size(); ++atom) {
      if (stands_for(formula.atoms[atom].name, alphabet.name(event)))
        letters[index(event)] |= Letter{1} << atom;
    }
  }
  return ltl::to_dfa(formula, letters);
}

std::vector<Instance> mine_template(const ltl::Formula& formula, const Corpus& corpus,
                                    const TemplateOptions& options) {
  return TemplateMiner(formula, corpus, options).run();
}

}  // namespace heddle
