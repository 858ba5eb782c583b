#include "manual.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

namespace heddle::cli {
namespace {

std::string roff(const std::string& text) {
  return "\\&" +
         absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"\n", "\n\\&"}});
}

/// CLI11 shows a negated flag as "--name{false}".
std::string plain(const std::string& name) { return name.substr(0, name.find('{')); }

std::vector<std::string> dashed_names(const Usage::Option& option) {
  std::vector<std::string> names;
  for (const std::string& name : option.names) {
    if (name.starts_with('-')) names.push_back(plain(name));
  }
  return names;
}

std::string to_man(const Usage& usage) {
  std::string text = fmt::format(
      ".TH HEDDLE 1 \"\" \"Heddle {}\"\n.SH NAME\nheddle \\- learn how a C or C++ API is used, and "
      "hold programs to it\n"
      ".SH SYNOPSIS\n.B heddle\n.I command\n.RI [ options ]\n.SH "
      "DESCRIPTION\n{}\n.PP\n.nf\n{}\n.fi\n.SH COMMANDS\n",
      HEDDLE_VERSION, roff(usage.summary), roff(usage.footer));
  for (const Usage& command : usage.commands) {
    text += fmt::format(".SS heddle {}\n{}.\n", command.name, roff(command.summary));
    for (const Usage::Option& option : command.options) {
      const std::vector<std::string> names = dashed_names(option);
      if (names.empty() || names.back() != "--help")
        text += fmt::format(".TP\n\\fB{}\\fR {}\n{}\n",
                            roff(names.empty() ? absl::AsciiStrToUpper(option.names[0])
                                               : fmt::format("{}", fmt::join(names, ", "))),
                            roff(option.value), roff(option.help));
    }
    text += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(command.footer));
  }
  return text +
         ".SH ENVIRONMENT\n.TP\n.B HEDDLE_SOCKET, HEDDLE_SERVICE\nThe daemon that an instrumented "
         "program attaches to, and its name there.\n"
         ".TP\n.B HEDDLE_API, HEDDLE_CC, HEDDLE_CXX\nThe descriptions and the compilers that "
         "heddle\\-cc and heddle\\-c++ use.\n"
         ".SH SEE ALSO\nThe manual, in share/doc/heddle.\n";
}

std::string to_bash(const Usage& usage) {
  std::string commands;
  std::string cases;
  for (const Usage& command : usage.commands) {
    commands += command.name + ' ';
    cases += fmt::format("    {}) words='", command.name);
    for (const Usage::Option& option : command.options) {
      for (const std::string& name : dashed_names(option)) cases += name + ' ';
    }
    cases += "' ;;\n";
  }
  return fmt::format(R"(_heddle() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case ${{COMP_WORDS[1]}} in
{}  esac
  if ((COMP_CWORD == 1)); then words='{}--help --version'; elif [[ $word != -* ]]; then words=; fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _heddle heddle
)",
                     cases, commands);
}

std::string to_fish(const Usage& usage) {
  const auto quote = [](const std::string& text) {
    return '\'' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "\\'"}}) + '\'';
  };
  std::string text;
  for (const Usage& command : usage.commands) {
    text += fmt::format("complete -c heddle -f -n __fish_use_subcommand -a {} -d {}\n",
                        command.name, quote(command.summary));
    for (const Usage::Option& option : command.options) {
      for (const std::string& name : dashed_names(option)) {
        text += fmt::format(
            "complete -c heddle -n '__fish_seen_subcommand_from {}' {} {}{} -d {}\n", command.name,
            name.starts_with("--") ? "-l" : "-s", name.substr(name.find_first_not_of('-')),
            option.value.empty() ? "" : " -r", quote(option.help));
      }
    }
  }
  return text;
}

}  // namespace

std::string to_manual(const Usage& usage, std::string_view form) {
  if (form == "man") return to_man(usage);
  if (form == "fish") return to_fish(usage);
  return (form == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") + to_bash(usage);
}

}  // namespace heddle::cli
