#include "api/parser.h"

#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "api/fields.h"
#include "api/names.h"
#include "api/toml_nodes.h"
#include "core/alphabet.h"
#include "core/line_reader.h"
#include "core/text.h"

namespace heddle::api {
namespace {

std::optional<unsigned> parse_argument(std::string_view text) {
  return text.starts_with("arg") ? parse_number<unsigned>(text.substr(3)) : std::nullopt;
}

ObjectSource parse_object(const toml::node& node) {
  using Kind = ObjectSource::Kind;
  const std::string_view text = as_string(node, "'object'");
  if (text == "return") return {Kind::kReturn};
  if (text == "this") return {Kind::kThis};
  if (text == "global") return {Kind::kGlobal};
  if (text == "thread") return {Kind::kThread};
  if (const auto argument = parse_argument(text)) return {Kind::kArgument, *argument};
  if (text.starts_with('*')) {
    const std::size_t bracket = text.ends_with(']') ? text.find('[') : std::string_view::npos;
    const auto argument = parse_argument(text.substr(0, bracket).substr(1));
    const auto element =
        bracket == std::string_view::npos
            ? 0
            : parse_number<unsigned>(text.substr(bracket + 1, text.size() - bracket - 2));
    if (argument && element) return {Kind::kThroughArgument, *argument, *element};
  }
  throw Error(place(node),
              "unknown object '{}'; expected return, this, argN, *argN, global or thread", text);
}

std::string parse_value_name(const toml::node& node) {
  const std::string& name = as_string(node, "a value's name");
  check_event_name(name, place(node));
  if (name.find_first_of(":(),;\"") != std::string::npos) {
    throw Error(place(node), "the name '{}' holds one of : ( ) , ; \"", name);
  }
  return name;
}

std::int64_t parse_value(const toml::key& key) {
  const std::string text(key.str());
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  char* end = nullptr;
  errno = 0;
  const auto value = is_hex ? static_cast<std::int64_t>(std::strtoull(text.c_str(), &end, 16))
                            : std::strtoll(text.c_str(), &end, 10);
  if (text.empty() || *end != '\0' || errno != 0) {
    throw Error(place(key), "unknown key '{}'; expected an integer or other", text);
  }
  return value;
}

/// `shared` holds the file's named tables of values.
Naming parse_naming(const toml::node& node, std::string_view what, const toml::table& shared) {
  if (const toml::node* const table = shared.get(node.value_or(std::string_view())))
    return parse_naming(as_table(*table, "a table of outcomes"), what, {});
  if (!node.is_table()) {
    static const std::array<Names, 4> kNames{
        {{"TRUE", "FALSE"}, {"OK", "NULL"}, {"OK", "ERROR"}, {"POS", "ZERO", "NEG"}}};
    const std::size_t kind = choose(node, what, {"bool", "null", "zero", "sign"});
    return {static_cast<Naming::Kind>(kind), kNames[kind]};
  }
  Naming naming;
  const toml::table& table = *node.as_table();
  for (const auto& [key, name] : table) {
    if (key == "other") continue;
    const std::int64_t value = parse_value(key);
    if (std::find(naming.values.begin(), naming.values.end(), value) != naming.values.end()) {
      throw Error(place(key), "the value {} is named twice", value);
    }
    if (naming.values.size() == Naming::kMaxValues) {
      throw Error(place(node), "a table may name at most {} values", Naming::kMaxValues);
    }
    naming.values.push_back(value);
    naming.names.push_back(parse_value_name(name));
  }
  if (const toml::node* other = table.get("other"))
    naming.names.push_back(parse_value_name(*other));
  return naming;
}

Label parse_label(const toml::node& node, const toml::table& shared) {
  // TOML reads `this.state = ...` as tables within tables, and a table of values has no such key.
  const auto goes_on = [](const toml::table* table) {
    return table != nullptr && table->size() == 1 && table->begin()->first != "other" &&
           table->begin()->first.str().find_first_of("-0123456789") != 0;
  };
  if (as_table(node, "'label'").size() != 1)
    throw Error(place(node), "a label reads one value: {{ arg1 = ... }} or {{ this.state = ... }}");
  const toml::node* naming = &node;
  std::string path;
  do {
    const auto entry = naming->as_table()->begin();
    path.append(path.empty() ? "" : ".").append(entry->first.str());
    naming = &entry->second;
  } while (goes_on(naming->as_table()));

  const std::string root = path.substr(0, path.find('.'));
  Label label{.naming = parse_naming(*naming, "label", shared)};
  if (root != path)
    label.field = {.name = path, .member = path.substr(root.size() + 1), .where = place(node)};
  if (const auto argument = parse_argument(root)) {
    label.source = {ObjectSource::Kind::kArgument, *argument};
  } else if (label.field && (root == "this" || root == "global")) {
    label.source = {root == "this" ? ObjectSource::Kind::kThis : ObjectSource::Kind::kGlobal};
  } else {
    throw Error(place(node.as_table()->begin()->first),
                "unknown key '{}'; expected argN, argN.FIELD, this.FIELD or global.VARIABLE", path);
  }
  return label;
}

Clock parse_clock(const toml::node& node) {
  if (node.value<std::string>() == "monotonic") return {};
  const toml::table& table = as_table(node, "'clock', if not \"monotonic\",");
  allow_keys(table, {"getter", "tick"});
  const auto tick = parse_duration(table["tick"].value_or(std::string_view()));
  if (!table.contains("getter") || !tick || *tick == 0 || *tick > INT32_MAX)
    throw Error(place(node),
                "a clock reads {{ getter = \"millis\", tick = \"1 ms\" }}, with a tick of 1 us to "
                "30 minutes");
  return {as_string(*table.get("getter"), "'getter'"), *tick};
}

/// The outcomes of a create or a lock that did not fail.
std::optional<Names> successes(const Call& call) {
  if (!call.outcome) return std::nullopt;
  const Names& names = call.outcome->names;
  if (call.outcome->kind == Naming::Kind::kSign) return Names{names[0], names[1]};
  if (call.outcome->kind != Naming::Kind::kTable) return Names{names[0]};
  Names good;
  std::copy_if(names.begin(), names.end(), std::back_inserter(good), [](const std::string& name) {
    const std::string last_word = name.substr(name.rfind('_') + 1);
    return equals_ignoring_case(last_word, "OK") || equals_ignoring_case(last_word, "SUCCESS");
  });
  if (!good.empty()) return good;
  if (call.object.kind == ObjectSource::Kind::kReturn) return std::nullopt;
  throw Error(call.where, "no outcome of '{}' is named OK; say with 'when' which ones succeed",
              call.function);
}

std::optional<Names> parse_when(const toml::node& node, const Call& call) {
  if (call.role == Role::kUse) throw Error(place(node), "'when' needs a 'role' to apply to");
  if (node.value<std::string>() == "always") return std::nullopt;
  if (!node.is_array() || node.as_array()->empty()) {
    throw Error(place(node), "'when' must be \"always\" or a list of outcomes, as in [\"OK\"]");
  }
  if (!call.outcome) throw Error(place(node), "'when' lists outcomes, but there is no 'outcome'");
  Names when;
  for (const toml::node& name : *node.as_array()) {
    when.push_back(call.outcome->names[choose(name, "outcome", call.outcome->names)]);
  }
  return when;
}

unsigned argument_in(std::string_view text, const Location& where) {
  const auto argument = parse_argument(text);
  if (!argument) throw Error(where, "expected argN, not '{}'", text);
  return *argument;
}

Names strings_in(const toml::node& node, std::string_view what) {
  if (!node.is_array() || node.as_array()->empty())
    throw Error(place(node), "{} must be a list of strings", what);
  Names strings;
  for (const toml::node& item : *node.as_array()) strings.push_back(as_string(item, what));
  return strings;
}

void parse_relations(const toml::table& table, Call& call) {
  if (const toml::node* overload = table.get("overload")) {
    call.overload = plain_name(as_string(*overload, "'overload'"));
    if (!call.overload->starts_with('(')) call.overload = '(' + *call.overload + ')';
  }
  if (const toml::node* offset = table.get("offset")) {
    call.offset = offset->value_exact<std::int64_t>();
    if (!call.offset || call.object.kind != ObjectSource::Kind::kThis)
      throw Error(place(*offset), "'offset' is a number of bytes, for object = \"this\"");
  }
  if (const toml::node* parent = table.get("parent"))
    call.parent = argument_in(as_string(*parent, "'parent'"), place(*parent));
  if ((call.parent || call.again) && !call.creates())
    throw Error(call.where, "only a create has a 'parent', or is made 'again'");
  if (const toml::node* values = table.get("values")) {
    for (const auto& [key, list] : as_table(*values, "'values'"))
      call.values[argument_in(key.str(), place(key))] = strings_in(list, "an argument's values");
  }
}

Call parse_call(const toml::key& function, const toml::node& node, const toml::table& shared) {
  const toml::table& table = as_table(node, fmt::format("'{}'", function.str()));
  allow_keys(table, {"object", "role", "when", "outcome", "label", "event", "nested", "pure",
                     "again", "on_change", "overload", "offset", "parent", "values"});
  Call call{.function = plain_name(function.str()), .where = place(function)};
  const toml::node* const event = table.get("event");
  call.event =
      event != nullptr ? parse_value_name(*event) : std::string(unqualified(call.function));
  check_event_name(call.event, call.where);

  const toml::node* const object = table.get("object");
  if (object == nullptr) throw Error(call.where, "'{}' has no 'object'", call.function);
  call.object = parse_object(*object);
  if (const toml::node* role = table.get("role")) {
    call.role = static_cast<Role>(choose(*role, "role", {kRoleNames.begin(), kRoleNames.end()}));
  }
  if (call.may_destroy() && call.object.kind == ObjectSource::Kind::kReturn) {
    throw Error(place(*object), "a destroy cannot return the object that it ends");
  }
  if (const toml::node* label = table.get("label")) call.label = parse_label(*label, shared);
  if (const toml::node* outcome = table.get("outcome")) {
    call.outcome = parse_naming(*outcome, "outcome", shared);
  }
  if (const toml::node* when = table.get("when")) {
    call.when = parse_when(*when, call);
  } else if (call.creates() || call.role == Role::kLock || call.role == Role::kTransfer) {
    call.when = successes(call);
  }
  if (call.role == Role::kUnlock &&
      (call.outcome || call.object.kind == ObjectSource::Kind::kReturn)) {
    throw Error(call.where, "an unlock is recorded before the call, so it has no result");
  }
  call.nested = flag(table, "nested");
  call.pure = flag(table, "pure");
  call.again = flag(table, "again");
  call.on_change = flag(table, "on_change");
  if (call.on_change && (call.role != Role::kUse || !(call.label || call.outcome)))
    throw Error(call.where, "'on_change' is for a call with a label or an outcome, and no role");
  if (call.creates() && call.label && call.label->source.kind == ObjectSource::Kind::kThis)
    throw Error(call.where, "a label is read before the call, when a new object has no fields yet");
  parse_relations(table, call);
  return call;
}

Protocol parse_protocol(const toml::key& name, const toml::node& node, const toml::table& shared) {
  Protocol protocol{.name = std::string(name.str()), .where = place(name)};
  if (!is_plain_file_name(protocol.name)) {
    throw Error(protocol.where, "'{}' cannot name a protocol, since it must name a file too",
                protocol.name);
  }
  const toml::table& table = as_table(node, "a protocol");
  allow_keys(table, {"calls", "clock", "fields", "foreign", "handle", "headers", "type"});
  if (const toml::node* headers = table.get("headers"))
    protocol.headers = strings_in(*headers, "'headers'");
  if (const toml::node* type = table.get("type")) protocol.type = as_string(*type, "'type'");
  protocol.foreign = flag(table, "foreign");
  if (const toml::node* clock = table.get("clock")) protocol.clock = parse_clock(*clock);
  if (const toml::node* handle = table.get("handle")) {
    protocol.handle_bits = 8U << choose(*handle, "handle", {"int8", "int16", "int32", "int64"});
  }
  if (const toml::node* calls = table.get("calls")) {
    for (const auto& [function, entries] : as_table(*calls, "'calls'")) {
      if (const toml::array* several = entries.as_array()) {
        for (const toml::node& entry : *several)
          protocol.calls.push_back(parse_call(function, entry, shared));
      } else {
        protocol.calls.push_back(parse_call(function, entries, shared));
      }
    }
  }
  if (protocol.calls.empty() && !protocol.clock)
    throw Error(protocol.where, "'{}' has no calls", protocol.name);
  if (const toml::node* fields = table.get("fields"))
    protocol.fields = parse_fields(*fields, protocol);
  return protocol;
}

}  // namespace

Description parse_description(std::string_view text, const std::string& file) {
  toml::table root;
  try {
    root = toml::parse(text, std::string_view(file));
  } catch (const toml::parse_error& error) {
    throw Error(place(error), "{}", error.description());
  }
  allow_keys(root, {"protocol", "outcomes"});
  const toml::table none;
  const toml::table& shared =
      root.contains("outcomes") ? as_table(*root.get("outcomes"), "'outcomes'") : none;
  Description description;
  if (const toml::node* protocols = root.get("protocol")) {
    for (const auto& [name, protocol] : as_table(*protocols, "'protocol'")) {
      description.push_back(parse_protocol(name, protocol, shared));
    }
  }
  if (description.empty())
    throw Error(Location{file}, "no protocol: expected [protocol.NAME.calls]");
  return description;
}

Description read_descriptions(std::span<const std::string> paths) {
  Description all;
  std::set<std::string> read;
  for (const std::string& path : paths) {
    if (!read.insert(path).second) continue;
    for (Protocol& protocol : parse_description(read_text(path, kMaxDescriptionBytes), path)) {
      const auto twin = std::find_if(all.begin(), all.end(), [&](const Protocol& other) {
        return other.name == protocol.name;
      });
      if (twin != all.end()) {
        throw Error(protocol.where, "'{}' is also described at {}", twin->name, twin->where.text());
      }
      all.push_back(std::move(protocol));
    }
  }
  return all;
}

}  // namespace heddle::api
