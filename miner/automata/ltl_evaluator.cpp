#include "automata/ltl_evaluator.h"

#include "automata/explore.h"
#include "automata/minimize.h"
#include "automata/nfa.h"

namespace heddle::ltl {
namespace {

/// `later` is null in the endless run, where every position is like the next.
Truths evaluate(const Formula& formula, Letter letter, const Truths* later) {
  Truths now;
  for (std::size_t i = 0; i < formula.nodes.size(); ++i) {
    const Node& node = formula.nodes[i];
    const bool a = now[node.left];
    const bool b = now[node.right];
    // What is put off for ever is kept if it is a promise to avoid, and broken if one to reach.
    const bool weak = later == nullptr || (*later)[i];
    const bool strong = later != nullptr && (*later)[i];
    switch (node.op) {
      case Operator::kTrue:
        now[i] = true;
        break;
      case Operator::kFalse:
        break;
      case Operator::kAtom:
        now[i] = (letter >> node.left & 1) != 0;
        break;
      case Operator::kNot:
        now[i] = !a;
        break;
      case Operator::kNext:
        now[i] = later != nullptr ? (*later)[node.left] : a;
        break;
      case Operator::kAlways:
        now[i] = a && weak;
        break;
      case Operator::kEventually:
        now[i] = a || strong;
        break;
      case Operator::kAnd:
        now[i] = a && b;
        break;
      case Operator::kOr:
        now[i] = a || b;
        break;
      case Operator::kImplies:
        now[i] = !a || b;
        break;
      case Operator::kEquivalent:
        now[i] = a == b;
        break;
      case Operator::kUntil:
        now[i] = b || (a && strong);
        break;
      case Operator::kWeakUntil:
        now[i] = b || (a && weak);
        break;
      case Operator::kRelease:
        now[i] = b && (a || weak);
        break;
      case Operator::kStrongRelease:
        now[i] = b && (a || strong);
        break;
    }
  }
  return now;
}

}  // namespace

BackwardAutomaton::BackwardAutomaton(const Formula& formula, std::span<const Letter> letters) {
  dfa = explore(
      letters.size(), evaluate(formula, 0, nullptr),
      [&](const Truths& state) { return truths.emplace_back(state)[formula.nodes.size() - 1]; },
      [&](const Truths& later, EventId event) {
        return std::optional(evaluate(formula, letters[index(event)], &later));
      });
}

Dfa to_dfa(const Formula& formula, std::span<const Letter> letters) {
  return minimize(determinize(reversed(to_nfa(minimize(BackwardAutomaton(formula, letters).dfa)))));
}

}  // namespace heddle::ltl
