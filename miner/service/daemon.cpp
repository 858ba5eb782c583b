#include "service/daemon.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "core/signals.h"
#include "service/http.h"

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
  FindingLog findings(database, state / "findings.jsonl", tell);
  Registry registry(database, findings, tell);
  Mining mining(database, registry, options.mining);

  const std::string socket =
      options.socket.empty() ? (state / "heddle.sock").string() : options.socket;
  Listener listener(socket, options.group);
  Drain drain(listener, registry, std::move(checked));
  for (const LineOptions& board : options.boards) drain.add_board(board);
  Views views(registry, findings, drain, mining);
  const HttpServer control(folder, views, registry, findings);
  std::optional<HttpServer> http;
  if (!options.http.empty()) http.emplace(options.http, options.allowed_hosts, views);
  tell(fmt::format("serving programs with {}={}{}", wire::kSocketVariable, socket,
                   http ? ", and " + http->url() : ""));
  drain.run(signals.descriptor(), [&] { return signals.next().has_value(); });
}

}  // namespace heddle
