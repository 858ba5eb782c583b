#include "service/fleet/fleet_supply.h"

#include <ctime>

#include "core/output_file.h"
#include "core/sort_unique.h"
#include "runtime/wire.h"

namespace heddle {
namespace {

using namespace std::chrono_literals;

constexpr auto kSharingInterval = 500ms;
constexpr auto kLongestTurn = 500ms;

/// A sender that has been silent for longer has nothing left in a spool that was also stored.
constexpr std::int64_t kSecondsRemembered = std::int64_t{30} * 24 * 3600;

/// Rendezvous hashing: when a miner comes or goes, only its own protocols move.
const std::string& owner_of(const std::string& topic, const std::vector<std::string>& miners) {
  return *std::ranges::max_element(miners, {}, [&](const std::string& miner) {
    std::uint64_t hash = 0;
    for (const char c : miner + topic)
      hash = wire::mix((hash >> 32 ^ hash) + static_cast<unsigned char>(c));
    return hash;
  });
}

}  // namespace

void FleetSupply::complain(const std::string& sentence) {
  constexpr std::size_t kMostRemembered = 1000;
  if (complaints_.size() == kMostRemembered) complaints_.clear();
  if (complaints_.insert(sentence).second) registry_.tell("error: " + sentence);
}

void FleetSupply::take_over(Registry::Protocol& protocol, Desks& desks) {
  const std::string topic = topic_of(protocol.title());
  member_.versions().pull(protocol);
  const Broker::Entry head = broker_->get("study." + topic);
  const Pieces pieces = head.revision == 0 ? Pieces() : decode_pieces(head.value);
  std::string bytes;
  for (std::size_t i = 0; i < pieces.count; ++i) {
    const Broker::Entry piece = broker_->get(fmt::format("part.{}.{}.{}", topic, pieces.name, i));
    if (piece.revision == 0) throw Error("a part of its stored corpus is missing");
    bytes += piece.value;
  }
  auto [material, memory, receipts] = head.revision == 0 ? Study() : decode_study(bytes);
  Ledger ledger{std::move(receipts), head.revision, pieces};
  for (const Finding& finding : ledger.findings.all()) registry_.report(finding);
  // The miner before may have stored the corpus and not yet the model, so it is judged afresh.
  Desk desk{Student(protocol.track.protocol, protocol.track.standards()->learned.get(), {},
                    std::move(memory))};
  if (material.size() > 0) desk.student.absorb(material, Student::Clock::now());
  desks.insert_or_assign(&protocol, std::move(desk));
  ledgers_.insert_or_assign(&protocol, std::move(ledger));
  registry_.tell(protocol.title() + ": mined here");
}

void FleetSupply::share_out(Desks& desks) {
  std::vector<std::string> miners = broker_->miners();
  miners.push_back(member_.name());
  std::vector<std::string> topics = broker_->waiting_topics();
  std::ranges::copy(broker_->keys("study."), std::back_inserter(topics));
  sort_unique(topics);
  for (const std::string& topic : topics) {
    try {
      const auto [service, name] = names_in(topic);
      Registry::Protocol& protocol = registry_.add(registry_.service(service), name);
      if (protocol.track.service.name != service)
        throw Error("a fleet has at most {} services", Registry::kMostServices);
      const bool is_ours = owner_of(topic, miners) == member_.name();
      if (ledgers_.contains(&protocol) && (!is_ours || ledgers_.at(&protocol).is_stale)) {
        ledgers_.erase(&protocol);
        desks.erase(&protocol);
        protocol.fleet_batches = protocol.track.events = 0;
      }
      if (is_ours && !ledgers_.contains(&protocol)) take_over(protocol, desks);
    } catch (const Error& error) {
      if (broker_->is_closed()) throw;
      complain(
          fmt::format("cannot mine {}, whose batches stay in the stream: {}", topic, error.what()));
    }
  }
}

void FleetSupply::absorb(Registry::Protocol& protocol, Ledger& ledger, Desk& desk,
                         const std::string& message) {
  Batch batch;
  try {
    batch = decode_batch(message);
    if (batch.number <= ledger.senders[batch.sender].first) return;
    desk.absorb(batch.material);
  } catch (const Error& error) {
    const std::filesystem::path path =
        refused_ / fmt::format("{:016x}", std::hash<std::string>()(message));
    make_folder(refused_);
    write_file(path, message);
    ++member_.counters.refused;
    return complain(fmt::format("{}: a message is refused, and kept as {}: {}", protocol.title(),
                                path.string(), error.what()));
  }
  ledger.senders[batch.sender] = {batch.number, std::time(nullptr)};
  ++ledger.batches;
  ledger.events += batch.events;
  for (Finding& finding : batch.findings) {
    finding.service = protocol.track.service.name;
    finding.protocol = protocol.track.protocol;
    if (ledger.findings.all().size() < FindingLog::kMostFindings || ledger.findings.has(finding))
      registry_.report(ledger.findings.add(std::move(finding)));
  }
}

void FleetSupply::gather(Desks& desks) {
  if (const std::shared_ptr<Broker> latest = member_.uplink().broker(); latest != broker_) {
    for (auto& [protocol, ledger] : ledgers_) ledger.consumer.reset();
    broker_ = latest;
  }
  if (Student::Clock::now() - shared_at_ >= kSharingInterval) {
    share_out(desks);
    shared_at_ = Student::Clock::now();
  }
  for (auto& [protocol, ledger] : ledgers_) {
    if (!ledger.consumer) ledger.last_read = 0;
    if (!ledger.consumer) ledger.consumer = broker_->consume(topic_of(protocol->title()));
    for (const auto end = Student::Clock::now() + kLongestTurn; Student::Clock::now() < end;) {
      const std::optional<Broker::Entry> message = broker_->next(ledger.consumer);
      if (!message) break;
      try {
        absorb(*protocol, ledger, desks.at(protocol), message->value);
      } catch (const Error&) {
        // It is then read again.
        ledger.consumer.reset();
        ledger.last_read = 0;
        throw;
      }
      ledger.last_read = message->revision;
    }
    protocol->fleet_batches = ledger.batches;
    protocol->track.events = ledger.events;
  }
}

void FleetSupply::store(Registry::Protocol& protocol, const Student& student) {
  Ledger& ledger = ledgers_.at(&protocol);
  const std::string topic = topic_of(protocol.title());
  // A broker that has lost its files gets the corpus anew.
  const std::uint64_t revision = broker_->get("study." + topic).revision;
  ledger.is_stale = revision != 0 && revision != ledger.revision;
  if (ledger.is_stale) throw Error("{}: another miner has taken it meanwhile", protocol.title());

  std::erase_if(ledger.senders, [](const auto& sender) {
    return std::time(nullptr) - sender.second.second > kSecondsRemembered;
  });
  const std::string bytes = encode_study(student.material(), student.memory(), ledger);
  Pieces pieces{random_name()};
  for (std::size_t at = 0; at < bytes.size(); at += broker_->largest_message())
    broker_->put(fmt::format("part.{}.{}.{}", topic, pieces.name, pieces.count++),
                 std::string_view(bytes).substr(at, broker_->largest_message()));
  const auto erase = [&](const Pieces& old) {
    if (old.count > 0) broker_->erase(fmt::format("part.{}.{}.*", topic, old.name));
  };
  const auto stored = broker_->replace("study." + topic, encode(pieces), revision);
  if (!stored) {
    erase(pieces);
    throw Error("{}: another miner has taken it meanwhile", protocol.title());
  }
  ledger.revision = *stored;
  erase(std::exchange(ledger.stored, pieces));
  if (ledger.last_read != 0) broker_->purge(topic, ledger.last_read);
}

}  // namespace heddle
