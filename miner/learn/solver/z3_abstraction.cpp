#include <z3++.h>

#include <map>

#include "learn/solver/abstraction.h"

namespace heddle {
namespace {

class Explorer {
 public:
  Explorer(const Contracts& contracts, std::span<const Condition> predicates, Abstraction& result)
      : contracts_(contracts), result_(result) {
    for (std::size_t i = 0; i < contracts.variable_count; ++i) {
      before_.push_back(context_.int_const(fmt::format("before{}", i).c_str()));
      after_.push_back(context_.int_const(fmt::format("after{}", i).c_str()));
    }
    solver_.add(encode(contracts.always, before_) && encode(contracts.always, after_));
    for (const Condition& predicate : predicates) {
      held_.push_back(encode(predicate, before_));
      hold_.push_back(encode(predicate, after_));
    }
  }

  void run() {
    const Ids<EventId> events(contracts_.of_event.size());
    for (const EventId event : events) {
      if (const auto& initial = contracts_.of_event[index(event)].initial)
        add_edges(kStart, event, encode(*initial, after_));
    }
    for (std::size_t live = 0; live < result_.truths.size(); ++live) {
      const auto from = static_cast<StateId>(Abstraction::kFirstLive + live);
      solver_.push();
      solver_.add(is_in(result_.truths[live], held_));
      for (const EventId event : events) {
        const Contract& contract = contracts_.of_event[index(event)];
        if (!contract.pre) continue;
        z3::expr_vector enabled(context_);
        enabled.push_back(encode(*contract.pre, before_));
        if (contract.post) {
          add_edges(from, event, enabled[0] && encode(*contract.post, after_));
        } else if (solver_.check(enabled) == z3::sat) {
          result_.edges.push_back({from, event, Abstraction::kDestroyed});
        }
      }
      solver_.pop();
    }
  }

 private:
  using Terms = std::vector<z3::expr>;

  z3::expr encode(const Condition& condition, const Terms& now) {
    z3::expr_vector all(context_);
    for (const auto& [comparison, orders] : condition) {
      const z3::expr& left = now[comparison.left];
      z3::expr right = context_.int_val(comparison.offset);
      if (comparison.right)
        right = right + (comparison.right_is_before ? before_ : now)[*comparison.right];
      if ((orders & kLess) == 0) all.push_back(left >= right);
      if ((orders & kEqual) == 0) all.push_back(left != right);
      if ((orders & kGreater) == 0) all.push_back(left <= right);
    }
    return z3::mk_and(all);
  }

  z3::expr is_in(const std::vector<bool>& truths, const Terms& predicates) {
    z3::expr_vector all(context_);
    for (std::size_t i = 0; i < truths.size(); ++i)
      all.push_back(truths[i] ? predicates[i] : !predicates[i]);
    return z3::mk_and(all);
  }

  /// Each model gives one target, which is then ruled out.
  void add_edges(StateId from, EventId event, const z3::expr& step) {
    solver_.push();
    solver_.add(step);
    while (solver_.check() == z3::sat) {
      const z3::model model = solver_.get_model();
      std::vector<bool> truths;
      for (const z3::expr& predicate : hold_)
        truths.push_back(model.eval(predicate, true).is_true());
      solver_.add(!is_in(truths, hold_));
      const auto [state, is_new] =
          states_.try_emplace(truths, static_cast<StateId>(result_.size()));
      if (is_new) result_.truths.push_back(std::move(truths));
      result_.edges.push_back({from, event, state->second});
      if (result_.size() > Abstraction::kMaxStates || result_.edges.size() > kMaxEdges)
        throw TooManyStates(result_.size() - 1);
    }
    solver_.pop();
  }

  /// Each costs a call of the solver.
  static constexpr std::size_t kMaxEdges = 20'000;

  const Contracts& contracts_;
  Abstraction& result_;
  z3::context context_;
  z3::solver solver_{context_, z3::solver::simple()};
  Terms before_;
  Terms after_;
  Terms held_;
  Terms hold_;
  std::map<std::vector<bool>, StateId> states_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] void heddle_abstract(
    const Contracts& contracts, std::span<const Condition> predicates, Abstraction& result) {
  Explorer(contracts, predicates, result).run();
}

}  // namespace heddle
