#include "explore/source.h"

#include <fmt/ranges.h>

#include "api/names.h"
#include "core/installation.h"

namespace heddle::explorer {
namespace {

using Kind = api::ObjectSource::Kind;

std::string class_of(const api::Protocol& protocol) {
  const auto own = std::ranges::find_if(protocol.calls, [](const api::Call& call) {
    return call.object.kind == Kind::kThis && !call.offset;
  });
  if (!protocol.type.empty() || own == protocol.calls.end()) return protocol.type;
  return own->function.substr(0, own->function.size() - api::unqualified(own->function).size() - 2);
}

/// The arguments up to the last that is the object or has values of its own.
std::vector<std::string> given_arguments(const api::Call& call, const std::string& filler) {
  std::map<unsigned, std::string> given;
  if (call.label && !call.label->field && !call.label->naming.values.empty())
    given[call.label->source.argument] =
        fmt::format("one_of({})", fmt::join(call.label->naming.values, ", "));
  for (const auto& [argument, values] : call.values)
    given[argument] = fmt::format("one_of({})", fmt::join(values, ", "));
  if (call.object.kind == Kind::kArgument) given[call.object.argument] = "Handle{}";
  if (call.object.kind == Kind::kThroughArgument) given[call.object.argument] = "HandleAddress{}";
  std::vector<std::string> arguments(given.empty() ? 0 : given.rbegin()->first + 1, filler + "{}");
  for (const auto& [argument, text] : given) arguments[argument] = text;
  return arguments;
}

std::string statement_for(const api::Call& call, const std::string& type) {
  const bool is_method = call.object.kind == Kind::kThis;
  const std::string name(api::unqualified(call.function));
  if (is_method && name.starts_with('~'))
    return fmt::format("delete ({}*)object; return true;", type);
  std::string made = call.function + "(a...)";
  if (is_method && call.creates()) made = fmt::format("new {}(a...)", type);
  if (is_method && !call.creates())
    made = fmt::format("(({}*)object)->{}(a...)", type,
                       name.starts_with("operator_") ? "operator " + name.substr(9) : name);
  const bool returns_object = call.object.kind == Kind::kReturn || (is_method && call.creates());
  const std::string filler = type.empty() ? "Any<>" : fmt::format("Any<{}>", type);
  std::vector<std::string> arguments{
      is_method && call.creates() ? "true" : "false",
      fmt::format("[](auto... a) -> decltype(void({0})) {{ {1}({0}); }}", made,
                  returns_object ? "object = (std::uintptr_t)" : "(void)")};
  std::ranges::copy(given_arguments(call, filler), std::back_inserter(arguments));
  return fmt::format("{}return attempt<{}>({});",
                     call.creates() && call.object.kind == Kind::kArgument
                         ? "object = (std::uintptr_t)memory(); "
                         : "",
                     filler, fmt::join(arguments, ", "));
}

}  // namespace

std::vector<const api::Call*> explorable_calls(const api::Protocol& protocol) {
  std::vector<const api::Call*> calls;
  for (const api::Call& call : protocol.calls) {
    const auto is_same = [&](const api::Call* other) { return other->function == call.function; };
    const bool needs_second_object =
        call.role == api::Role::kCopy || call.role == api::Role::kMove || call.parent;
    if (!needs_second_object && std::ranges::none_of(calls, is_same)) calls.push_back(&call);
  }
  return calls;
}

std::string driver_source(const api::Description& description,
                          const std::vector<std::string>& headers) {
  const bool is_c = std::ranges::none_of(description, [](const api::Protocol& protocol) {
    return protocol.calls[0].function.find("::") != std::string::npos;
  });
  std::string text =
      fmt::format("#include \"{}\"\n#define restrict __restrict\n{}",
                  installed_file("driver.h").string(), is_c ? "extern \"C\" {\n" : "");
  for (const std::string& header : headers) text += fmt::format("#include \"{}\"\n", header);
  text += fmt::format("{}\nbool heddle_driver::make_call(int protocol, int call) {{\n",
                      is_c ? "}\n" : "");
  for (std::size_t protocol = 0; protocol < description.size(); ++protocol) {
    const std::vector<const api::Call*> calls = explorable_calls(description[protocol]);
    for (std::size_t call = 0; call < calls.size(); ++call) {
      text += fmt::format("  if (protocol == {} && call == {}) {{ {} }}\n", protocol, call,
                          statement_for(*calls[call], class_of(description[protocol])));
    }
  }
  return text + "  return false;\n}\n";
}

}  // namespace heddle::explorer
