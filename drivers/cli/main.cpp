#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <exception>
#include <iterator>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/console.hpp"
#include "drivers/process/errors.hpp"
#include "drivers/worker/native_chain.hpp"
#include "results/model/input_error.hpp"
#include "results/text/secrets.hpp"

namespace {

using namespace supercall;

int native_worker() {
  serve_native();
  return 0;
}

int fail(const std::exception& error, int status) {
  complain(error.what());
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  // A closed pipe, ours or a worker's, and a file over its limit are errors like any other.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  // If our parent ignored this, the kernel would reap our children before we learn how they ended.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  // If stdin, stdout or stderr is closed, a worker's pipe must not take its number.
  while (::fcntl(STDIN_FILENO, F_GETFD) < 0 || ::fcntl(STDOUT_FILENO, F_GETFD) < 0 ||
         ::fcntl(STDERR_FILENO, F_GETFD) < 0) {
    if (::open("/dev/null", O_RDONLY) < 0) return kExitUnmeasured;
  }
  try {
    std::vector<Subcommand> subcommands{
        run_command(),
        report_command(),
        history_command(),
        shapes_command(),
        generate_command(),
        diff_command(),
        trace_command(),
        profile_command(),
        doctor_command(),
        {.name = "native-worker",
         .options = {{"PROGRAM", "-", "", [](const std::string&) {}}},
         .run = native_worker},
    };
    subcommands.push_back(manual_command(subcommands));
    return dispatch(subcommands, argc, argv);
  } catch (const InputError& error) {
    // It can quote any argument.
    complain(Secrets({argv, std::next(argv, argc)}).hide(error.what()));
    return kExitUsage;
  } catch (const Interrupted& stop) {
    return fail(stop, kExitSignal + stop.signal);
  } catch (const std::exception& error) {
    return fail(error, kExitUnmeasured);
  }
}
