#pragma once

#include <nats/nats.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

struct FleetOptions {
  std::vector<std::string> urls;  ///< None for a daemon on its own.
  std::string credentials;
  std::string authority;
  std::string certificate;
  std::string key;
  std::string role = "host";
  std::int64_t spool_bytes = std::int64_t{64} << 20;
};

/// One connection to NATS, with the fleet's stream and buckets in place. For any thread. A call
/// that fails throws, and closes it.
class Broker {
 public:
  template <class Type>
  using Owned = std::unique_ptr<Type, void (*)(Type*)>;
  using Subscription = Owned<natsSubscription>;

  struct Entry {
    std::string value;
    std::uint64_t revision = 0;  ///< Or a message's place in the stream.
  };

  /// A miner that has not said for this long that it lives is gone.
  static constexpr std::chrono::seconds kLease{3};

  /// Throws at once, whatever the servers would say, if the options are wrong in themselves.
  static void check(const FleetOptions& options);

  explicit Broker(const FleetOptions& options);

  bool is_closed() const { return natsConnection_IsClosed(connection_.get()); }
  std::size_t largest_message() const;

  // The stream of batches. A topic is one protocol of one service.
  void publish(const std::string& topic, const std::string& id, std::string_view bytes);
  Subscription consume(const std::string& topic);
  std::optional<Entry> next(const Subscription& subscription);
  void purge(const std::string& topic, std::uint64_t last);
  std::vector<std::string> waiting_topics();

  // The bucket. The revision of a missing key is 0.
  Entry get(const std::string& key);
  void put(const std::string& key, std::string_view value);
  /// The new revision, or nothing if the key is no longer at `revision`.
  std::optional<std::uint64_t> replace(const std::string& key, std::string_view value,
                                       std::uint64_t revision);
  void erase(const std::string& key);
  /// What follows `prefix` in the keys that have it.
  std::vector<std::string> keys(const std::string& prefix);

  // Word that a topic's models have changed. It may be missed.
  void announce(const std::string& topic);
  Subscription listen(const std::string& topic);

  void renew_lease(const std::string& miner);
  std::vector<std::string> miners();

 private:
  void require(natsStatus status, std::string_view action);
  Owned<kvStore> open_bucket(const char* name, std::chrono::milliseconds life);
  std::vector<std::string> subjects(const char* stream, const std::string& prefix);
  void purge(const char* stream, const std::string& subject, std::uint64_t before);

  const FleetOptions& options_;
  Owned<natsConnection> connection_{nullptr, natsConnection_Destroy};
  Owned<jsCtx> context_{nullptr, jsCtx_Destroy};
  Owned<kvStore> bucket_{nullptr, kvStore_Destroy};
  Owned<kvStore> leases_{nullptr, kvStore_Destroy};
};

/// The daemon's broker, connected again when it is next needed.
class Uplink {
 public:
  explicit Uplink(FleetOptions options) : options_(std::move(options)) { Broker::check(options_); }

  std::shared_ptr<Broker> broker();

 private:
  const FleetOptions options_;
  std::mutex mutex_;
  std::shared_ptr<Broker> broker_;
};

}  // namespace heddle
