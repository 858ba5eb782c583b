#include "rules/formulas.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>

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
};

class TemplateMiner {
 public:
  TemplateMiner(const ltl::Formula& formula, const Corpus& corpus, const TemplateOptions& options)
      : formula_(formula),
        corpus_(corpus),
        options_(options),
        fixed_letters_(corpus.alphabet.size()) {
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
      if (first_piece(corpus[trace]).ends) whole_.push_back(trace);
    }
    if (whole_.empty()) throw Error("every trace has a gap, and a formula needs whole ones");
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

  std::optional<Instance> check(const Trace& bound, Checkers& checkers) const {
    std::vector<Letter> letters = fixed_letters_;
    for (std::size_t i = 0; i < bound.size(); ++i) {
      if (letters[index(bound[i])] != 0 && !options_.allow_same_bindings) return std::nullopt;
      letters[index(bound[i])] |= Letter{1} << variables_[i];
    }
    std::vector<Letter> distinct = letters;
    sort_unique(distinct);
    std::vector<EventId> columns;
    columns.reserve(letters.size());
    for (const Letter letter : letters)
      columns.push_back(
          static_cast<EventId>(std::ranges::lower_bound(distinct, letter) - distinct.begin()));
    const Checker& checker = checkers.try_emplace(distinct, formula_, distinct).first->second;

    Instance instance;
    for (const TraceId trace : whole_) {
      const TraceView events = corpus_[trace];
      StateId state = kStart;
      // The run of no event is a test only where it fails.
      std::uint64_t failures = checker.at_each[0].failures;
      std::uint64_t tests = failures;
      for (std::size_t i = events.size(); i-- > 0;) {
        state = checker.automaton.dfa.next(state, columns[index(events[i])]);
        tests += checker.at_each[index(state)].tests;
        failures += checker.at_each[index(state)].failures;
      }
      tests += checker.at_start[index(state)].tests;
      failures += checker.at_start[index(state)].failures;
      if (failures > 0 && options_.min_confidence >= 1) return std::nullopt;
      instance.potential += tests * corpus_.objects(trace);
      instance.support += (tests - failures) * corpus_.objects(trace);
    }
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
  std::vector<std::size_t> variables_;
  std::vector<EventId> events_;  ///< By name.
  std::vector<TraceId> whole_;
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
