#include "service/daemon.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "core/signals.h"
#include "service/fleet/fleet_supply.h"
#include "service/http.h"
#include "service/local_supply.h"

namespace heddle {
namespace {

namespace fs = std::filesystem;

Descriptor lock_folder(const fs::path& folder) {
  std::error_code error;
  // Others may pass through it to the socket, whose own mode decides.
  if (fs::create_directories(folder, error)) chmod(folder.c_str(), 0711);
  Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!opened)
    throw Error(Location{folder}, "cannot keep the state here: {}",
                error ? error.message() : system_error_text());
  if (flock(opened.get(), LOCK_EX | LOCK_NB) != 0)
    throw Error(Location{folder}, "another daemon is already running on this state");
  return opened;
}

}  // namespace

void serve(const DaemonOptions& options, std::vector<Model> checked,
           const std::function<void(const std::string&)>& tell) {
  // A write that fails, to a log or to a file at its limit, must not end the daemon.
  for (const int signal : {SIGPIPE, SIGXFSZ, SIGHUP}) std::signal(signal, SIG_IGN);
  const Signals signals{SIGINT, SIGTERM};
  const fs::path state = options.state;
  const Descriptor folder = lock_folder(state);
  umask(umask(0) | 0027);
  Database database(state / "state.sqlite");
  prepare_tables(database);
  const bool is_in_fleet = !options.fleet.urls.empty();
  const bool is_miner = is_in_fleet && options.fleet.role == "miner";
  if (is_miner && (!options.socket.empty() || !options.boards.empty() || !checked.empty()))
    throw Error("a fleet's miner serves no programs; run a host beside it");
  FindingLog findings(database, state / "findings.jsonl", tell, is_miner);
  Registry registry(database, findings, tell);

  std::optional<Member> member;
  std::unique_ptr<Supply> supply;
  std::optional<Mining> mining;
  if (is_in_fleet) member.emplace(options.fleet, database, registry);
  if (is_miner) supply = std::make_unique<FleetSupply>(*member, registry, state / "refused");
  if (!is_in_fleet) supply = std::make_unique<LocalSupply>(database, registry);
  if (supply) mining.emplace(*supply, registry, options.mining);

  const std::string socket =
      options.socket.empty() ? (state / "heddle.sock").string() : options.socket;
  std::optional<Listener> listener;
  std::optional<Drain> drain;
  if (!is_miner)
    drain.emplace(listener.emplace(socket, options.group), registry, std::move(checked));
  for (const LineOptions& board : options.boards) drain->add_board(board);

  const auto pointer_to = [](auto& part) { return part ? &*part : nullptr; };
  Views views(registry, findings, pointer_to(drain), pointer_to(mining), pointer_to(member));
  const HttpServer control(folder, views, registry, findings);
  std::optional<HttpServer> http;
  if (!options.http.empty()) http.emplace(options.http, options.allowed_hosts, views);
  tell(fmt::format(
      "serving {}{}",
      is_miner ? "the fleet" : fmt::format("programs with {}={}", wire::kSocketVariable, socket),
      http ? ", and " + http->url() : ""));

  if (drain) return drain->run(signals.descriptor(), [&] { return signals.next().has_value(); });
  for (pollfd stop{signals.descriptor(), POLLIN}; !signals.next();) poll(&stop, 1, -1);
}

}  // namespace heddle
