#include "service/fleet/broker.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "core/error.h"
#include "core/text.h"

namespace heddle {
namespace {

constexpr const char* kStream = "HEDDLE_BATCHES";
constexpr const char* kBatches = "heddle.batches.";
constexpr const char* kChanges = "heddle.changes.";
constexpr int kPatienceMs = 2000;

/// A URL may hold a password or a token.
std::string address_of(const std::string& url) { return url.substr(url.rfind('@') + 1); }

bool is_sound(const std::string& url) {
  const std::size_t scheme = url.find("://");
  if (scheme != std::string::npos && !url.starts_with("nats://") && !url.starts_with("tls://"))
    return false;
  const std::string address = address_of(url.substr(scheme == std::string::npos ? 0 : scheme + 3));
  const std::size_t colon = address.ends_with(']') ? std::string::npos : address.rfind(':');
  return colon != 0 && !address.empty() && address.find_first_of("/, ") == std::string::npos &&
         (colon == std::string::npos || parse_number<std::uint16_t>(address.substr(colon + 1)));
}

Broker::Owned<natsOptions> make_options(const FleetOptions& options) {
  natsOptions* made = nullptr;
  if (natsOptions_Create(&made) != NATS_OK) throw Error("cannot start the NATS client");
  Broker::Owned<natsOptions> owned(made, natsOptions_Destroy);
  std::vector<const char*> urls;
  bool is_secure = !options.authority.empty() || !options.certificate.empty();
  for (const std::string& url : options.urls) {
    if (!is_sound(url))
      throw Error(
          "--nats takes nats://HOST:PORT or tls://HOST:PORT, perhaps with USER:PASSWORD@ before "
          "the host");
    urls.push_back(url.c_str());
    is_secure = is_secure || url.starts_with("tls://");
  }
  for (const std::string& path :
       {options.credentials, options.authority, options.certificate, options.key}) {
    if (!path.empty() && access(path.c_str(), R_OK) != 0)
      throw Error(Location{path}, "cannot open: {}", system_error_text());
  }
  natsOptions_SetServers(made, urls.data(), static_cast<int>(urls.size()));
  natsOptions_SetName(made, "heddle");
  natsOptions_SetTimeout(made, kPatienceMs);
  natsOptions_SetAllowReconnect(made, false);
  natsOptions_SetSendAsap(made, true);
  natsOptions_SetErrorHandler(
      made, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr);
  if (is_secure) natsOptions_SetSecure(made, true);
  if (!options.credentials.empty())
    natsOptions_SetUserCredentialsFromFiles(made, options.credentials.c_str(), nullptr);
  if (!options.authority.empty() &&
      natsOptions_LoadCATrustedCertificates(made, options.authority.c_str()) != NATS_OK)
    throw Error(Location{options.authority}, "this is not a certificate in PEM");
  if (!options.certificate.empty() &&
      natsOptions_LoadCertificatesChain(made, options.certificate.c_str(), options.key.c_str()) !=
          NATS_OK)
    throw Error(Location{options.certificate}, "this and the key are not a pair in PEM");
  return owned;
}

int size_of(std::string_view bytes) { return static_cast<int>(bytes.size()); }

}  // namespace

void Broker::check(const FleetOptions& options) { make_options(options); }

void Broker::require(natsStatus status, std::string_view action) {
  if (status == NATS_OK) return;
  natsStatus last = NATS_OK;
  const char* const detail = nats_GetLastError(&last);
  // The library's text begins with a place in its source.
  std::string cause = last == status && detail != nullptr
                          ? std::string(detail).substr(std::string_view(detail).find("): ") + 3)
                          : natsStatus_GetText(status);
  if (status == NATS_CONNECTION_AUTH_FAILED) cause = "the credentials were refused";
  if (status == NATS_NO_RESPONDERS) cause = "JetStream does not answer; is it enabled?";
  std::vector<std::string> addresses;
  for (const std::string& url : options_.urls) {
    addresses.push_back(address_of(url));
    if (url != addresses.back() && cause.find('@') != std::string::npos)
      cause = natsStatus_GetText(status);
  }
  if (connection_) natsConnection_Close(connection_.get());
  throw Error("NATS at {}: cannot {}: {}", fmt::join(addresses, ", "), action, cause);
}

Broker::Broker(const FleetOptions& options) : options_(options) {
  natsConnection* connection = nullptr;
  require(natsConnection_Connect(&connection, make_options(options).get()), "connect");
  connection_.reset(connection);
  jsOptions patience;
  jsOptions_Init(&patience);
  patience.Wait = kPatienceMs;
  jsCtx* context = nullptr;
  require(natsConnection_JetStream(&context, connection, &patience), "use JetStream");
  context_.reset(context);

  // What exists is left as its operator has set it up.
  jsStreamInfo* info = nullptr;
  natsStatus status = js_GetStreamInfo(&info, context, kStream, nullptr, nullptr);
  jsStreamInfo_Destroy(info);
  if (status == NATS_NOT_FOUND) {
    const std::string pattern = fmt::format("{}*", kBatches);
    std::array patterns{pattern.c_str()};
    jsStreamConfig stream;
    jsStreamConfig_Init(&stream);
    stream.Name = kStream;
    stream.Subjects = patterns.data();
    stream.SubjectsLen = 1;
    stream.Discard = js_DiscardNew;
    status = js_AddStream(nullptr, context, &stream, nullptr, nullptr);
  }
  require(status, "open the stream");
  bucket_ = open_bucket("heddle", {});
  leases_ = open_bucket("heddle_miners", kLease);
}

Broker::Owned<kvStore> Broker::open_bucket(const char* name, std::chrono::milliseconds life) {
  kvStore* bucket = nullptr;
  natsStatus status = js_KeyValue(&bucket, context_.get(), name);
  if (status == NATS_NOT_FOUND) {
    kvConfig config;
    kvConfig_Init(&config);
    config.Bucket = name;
    // The library passes it on as nanoseconds, whatever its header says.
    config.TTL = std::chrono::nanoseconds(life).count();
    status = js_CreateKeyValue(&bucket, context_.get(), &config);
  }
  require(status, "open a bucket");
  return {bucket, kvStore_Destroy};
}

std::size_t Broker::largest_message() const {
  constexpr std::int64_t kHeaderBytes = 1024;
  return static_cast<std::size_t>(
      std::max(natsConnection_GetMaxPayload(connection_.get()) - kHeaderBytes, kHeaderBytes));
}

void Broker::publish(const std::string& topic, const std::string& id, std::string_view bytes) {
  jsPubOptions options;
  jsPubOptions_Init(&options);
  options.MsgId = id.c_str();
  require(js_Publish(nullptr, context_.get(), (kBatches + topic).c_str(), bytes.data(),
                     size_of(bytes), &options, nullptr),
          "publish a batch");
}

Broker::Subscription Broker::consume(const std::string& topic) {
  jsSubOptions options;
  jsSubOptions_Init(&options);
  options.Stream = kStream;
  options.Ordered = true;
  natsSubscription* subscription = nullptr;
  require(js_SubscribeSync(&subscription, context_.get(), (kBatches + topic).c_str(), nullptr,
                           &options, nullptr),
          "make a consumer");
  return {subscription, natsSubscription_Destroy};
}

std::optional<Broker::Entry> Broker::next(const Subscription& subscription) {
  natsMsg* message = nullptr;
  const natsStatus status = natsSubscription_NextMsg(&message, subscription.get(), 0);
  if (status == NATS_TIMEOUT) return std::nullopt;
  require(status, "receive");
  const Owned<natsMsg> owned(message, natsMsg_Destroy);
  Entry entry{{natsMsg_GetData(message), static_cast<std::size_t>(natsMsg_GetDataLength(message))}};
  if (jsMsgMetaData* facts = nullptr; natsMsg_GetMetaData(&facts, message) == NATS_OK) {
    entry.revision = facts->Sequence.Stream;
    jsMsgMetaData_Destroy(facts);
  }
  return entry;
}

void Broker::purge(const char* stream, const std::string& subject, std::uint64_t before) {
  jsOptions options;
  jsOptions_Init(&options);
  options.Stream.Purge.Subject = subject.c_str();
  options.Stream.Purge.Sequence = before;
  require(js_PurgeStream(context_.get(), stream, &options, nullptr), "purge");
}

void Broker::purge(const std::string& topic, std::uint64_t last) {
  purge(kStream, kBatches + topic, last + 1);
}

std::vector<std::string> Broker::subjects(const char* stream, const std::string& prefix) {
  const std::string filter = prefix + '>';
  jsOptions options;
  jsOptions_Init(&options);
  options.Stream.Info.SubjectsFilter = filter.c_str();
  jsStreamInfo* info = nullptr;
  require(js_GetStreamInfo(&info, context_.get(), stream, &options, nullptr), "list subjects");
  const Owned<jsStreamInfo> owned(info, jsStreamInfo_Destroy);
  std::vector<std::string> names;
  for (int i = 0; info->State.Subjects != nullptr && i < info->State.Subjects->Count; ++i)
    names.emplace_back(info->State.Subjects->List[i].Subject + prefix.size());
  return names;
}

std::vector<std::string> Broker::waiting_topics() { return subjects(kStream, kBatches); }

std::vector<std::string> Broker::keys(const std::string& prefix) {
  return subjects("KV_heddle", "$KV.heddle." + prefix);
}

std::vector<std::string> Broker::miners() {
  return subjects("KV_heddle_miners", "$KV.heddle_miners.");
}

void Broker::renew_lease(const std::string& miner) {
  require(kvStore_PutString(nullptr, leases_.get(), miner.c_str(), "alive"), "renew the lease");
}

Broker::Entry Broker::get(const std::string& key) {
  kvEntry* entry = nullptr;
  const natsStatus status = kvStore_Get(&entry, bucket_.get(), key.c_str());
  if (status == NATS_NOT_FOUND) return {};
  require(status, "read the bucket");
  const Owned<kvEntry> owned(entry, kvEntry_Destroy);
  return {{static_cast<const char*>(kvEntry_Value(entry)),
           static_cast<std::size_t>(kvEntry_ValueLen(entry))},
          kvEntry_Revision(entry)};
}

void Broker::put(const std::string& key, std::string_view value) {
  require(kvStore_Put(nullptr, bucket_.get(), key.c_str(), value.data(), size_of(value)),
          "write to the bucket");
}

std::optional<std::uint64_t> Broker::replace(const std::string& key, std::string_view value,
                                             std::uint64_t revision) {
  std::uint64_t next = 0;
  const natsStatus status = revision == 0 ? kvStore_Create(&next, bucket_.get(), key.c_str(),
                                                           value.data(), size_of(value))
                                          : kvStore_Update(&next, bucket_.get(), key.c_str(),
                                                           value.data(), size_of(value), revision);
  if (status == NATS_ERR && get(key).revision != revision) return std::nullopt;
  require(status, "write to the bucket");
  return next;
}

/// A delete would leave a marker for good.
void Broker::erase(const std::string& key) { purge("KV_heddle", "$KV.heddle." + key, 0); }

void Broker::announce(const std::string& topic) {
  require(natsConnection_PublishString(connection_.get(), (kChanges + topic).c_str(), "changed"),
          "announce a model");
}

Broker::Subscription Broker::listen(const std::string& topic) {
  natsSubscription* subscription = nullptr;
  require(
      natsConnection_SubscribeSync(&subscription, connection_.get(), (kChanges + topic).c_str()),
      "subscribe");
  return {subscription, natsSubscription_Destroy};
}

std::shared_ptr<Broker> Uplink::broker() {
  const std::scoped_lock lock(mutex_);
  if (!broker_ || broker_->is_closed()) broker_ = std::make_shared<Broker>(options_);
  return broker_;
}

}  // namespace heddle
