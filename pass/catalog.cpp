#include "pass/catalog.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/JSON.h>

#include <fmt/ranges.h>
#include <llvm/Support/xxhash.h>

#include <map>
#include <set>

namespace heddle::pass {
namespace {

namespace json = llvm::json;

json::Object describe(const api::Protocol& protocol) {
  json::Array functions;
  for (const api::Call& call : protocol.calls) functions.push_back(call.function);
  json::Object hashes;
  for (const auto& [event, hash] : hashes_of(protocol)) hashes[event] = hash;
  return json::Object{{"name", protocol.name},
                      {"foreign", protocol.foreign},
                      {"creates", protocol.has_create()},
                      {"functions", std::move(functions)},
                      {"hashes", std::move(hashes)}};
}

json::Object describe(const Site& site, std::size_t protocol) {
  const api::Call& call = *site.entry.call;
  json::Object object{{"protocol", protocol},
                      {"function", call.function},
                      {"event", call.event},
                      {"pure", call.pure},
                      {"role", api::kRoleNames.at(static_cast<std::size_t>(call.role))}};
  if (call.again) object["again"] = true;
  if (call.offset) object["inherited"] = true;
  if (call.parent) object["has_parent"] = true;
  if (call.on_change) object["on_change"] = true;
  if (call.object.kind == api::ObjectSource::Kind::kGlobal) object["global"] = true;
  if (const auto& clock = site.entry.protocol->clock)
    object["tick"] = clock->getter.empty() ? 0 : clock->tick;
  if (call.label) object["labels"] = call.label->naming.names;
  if (call.outcome) object["outcomes"] = call.outcome->names;
  if (call.when) object["when"] = *call.when;
  constexpr std::array kKinds{"integer", "integer", "boolean", "pointer"};
  json::Array fields;
  for (const api::Field& field : site.fields)
    fields.push_back(
        json::Array{field.name, kKinds.at(static_cast<std::size_t>(field.layout.kind))});
  object["fields"] = std::move(fields);
  return object;
}

/// A JSON array that holds each key's value once.
template <class Key>
struct Table {
  template <class Make>
  std::size_t add(const Key& key, Make make) {
    const auto [entry, is_new] = positions.try_emplace(key, values.size());
    if (is_new) values.push_back(make());
    return entry->second;
  }

  std::map<Key, std::size_t> positions;
  json::Array values;
};

}  // namespace

CallHashes hashes_of(const api::Protocol& protocol) {
  const auto spell = [](const api::Naming& naming) {
    return fmt::format("{} {}", fmt::join(naming.names, ","), fmt::join(naming.values, ","));
  };
  std::map<std::string, std::set<std::string>> meanings;
  for (const api::Call& call : protocol.calls) {
    meanings[call.event].insert(fmt::format(
        "{} {} {} {};{} {};{};{}{}{}", api::kRoleNames.at(static_cast<std::size_t>(call.role)),
        static_cast<int>(call.object.kind), call.object.argument, call.nested,
        call.label ? call.label->source.argument : 0, call.label ? spell(call.label->naming) : "",
        call.outcome ? spell(*call.outcome) : "",
        fmt::join(call.when.value_or(std::vector<std::string>()), ","),
        call.on_change ? ";on_change" : "",
        call.label && call.label->field ? call.label->field->name : ""));
  }
  CallHashes hashes;
  for (const auto& [event, texts] : meanings)
    hashes[event] = fmt::format(
        "{:08x}",
        static_cast<std::uint32_t>(llvm::xxh3_64bits(fmt::format("{}", fmt::join(texts, "|")))));
  return hashes;
}

std::string write_catalog(const api::Description& description, const std::vector<Site>& sites) {
  Table<const api::Protocol*> protocols;
  Table<const api::Call*> calls;
  Table<std::string> strings;
  const auto add_protocol = [&](const api::Protocol* protocol) {
    return protocols.add(protocol, [&] { return describe(*protocol); });
  };
  const auto add_string = [&](const std::string& text) {
    return strings.add(text, [&] { return json::isUTF8(text) ? text : json::fixUTF8(text); });
  };

  json::Array rows;
  for (const Site& site : sites) {
    const std::size_t protocol = add_protocol(site.entry.protocol);
    const std::size_t call = calls.add(site.entry.call, [&] { return describe(site, protocol); });
    const llvm::DILocation* const at = site.call->getDebugLoc().get();
    const std::string file =
        at != nullptr ? at->getFilename().str() : site.call->getModule()->getSourceFileName();
    rows.push_back(json::Array{call, add_string(file), at != nullptr ? at->getLine() : 0,
                               at != nullptr ? at->getColumn() : 0,
                               add_string(source_name(*site.call->getFunction()))});
  }
  // A program that matches nothing still says what it was looking for.
  if (sites.empty()) {
    for (const api::Protocol& protocol : description) add_protocol(&protocol);
  }

  std::string line;
  llvm::raw_string_ostream(line) << json::Value(
                                        json::Object{{"protocols", std::move(protocols.values)},
                                                     {"calls", std::move(calls.values)},
                                                     {"sites", std::move(rows)},
                                                     {"strings", std::move(strings.values)}})
                                 << '\n';
  return line;
}

}  // namespace heddle::pass
