#include "console.h"
#include "learn/mine.h"
#include "model/json_format.h"
#include "model/spec_format.h"
#include "trace_input.h"

namespace heddle::cli {

int rules(const RulesArguments& arguments) {
  Progress progress("reading traces");
  const TraceInput input(arguments.traces);
  const Model model = heddle::mine(input.corpus(), progress.follow({.use_transformer = false})).model;
  fmt::print("{}", arguments.json ? rules_to_json(model) : spell_rules(model.rules, model.alphabet));
  if (model.rules.empty()) tell("no rule has evidence in these traces");
  return kConforms;
}

}  // namespace heddle::cli
