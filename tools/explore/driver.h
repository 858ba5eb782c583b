// The fixed part of the driver that `heddle explore` generates. It needs no types: the compiler
// works out each call's arguments from values that convert to anything.
//
// It reads lines of "PROTOCOL CALL SEED CALL SEED ...", makes those calls on one object in a child
// process, and answers with how many of them returned.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace heddle_driver {

inline std::uintptr_t object;
inline std::uint64_t seed;

inline std::size_t draw(std::size_t bound) {
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  return (seed >> 33) % bound;
}

template <class First, class... Rest>
auto one_of(First first, Rest... rest) {
  const std::common_type_t<First, Rest...> values[] = {first, rest...};
  return values[draw(1 + sizeof...(Rest))];
}

inline void* memory() { return std::calloc(1, 1 << 14); }
inline const char* text() { return one_of("a b c d e", "a b c", "one two", "x", "    "); }

/// Converts to a harmless value of any type but `Own`.
template <class Own = void>
struct Any {
  template <class Type>
    requires(!std::is_same_v<std::remove_cvref_t<Type>, Own> &&
             (std::is_default_constructible_v<Type> || std::is_scalar_v<Type>))
  operator Type() const {
    if constexpr (std::is_same_v<Type, const char*> || std::is_same_v<Type, std::string> ||
                  std::is_same_v<Type, std::string_view>)
      return text();
    else if constexpr (std::is_pointer_v<Type> && std::is_function_v<std::remove_pointer_t<Type>>)
      return nullptr;
    else if constexpr (std::is_pointer_v<Type>)
      return static_cast<Type>(memory());
    else if constexpr (std::is_same_v<Type, bool> || std::is_enum_v<Type>)
      return static_cast<Type>(draw(2));
    else if constexpr (std::is_arithmetic_v<Type>)
      return static_cast<Type>(1 + draw(3));
    else
      return Type{};
  }
};

/// The object, as the pointer or the integer that a function wants.
struct Handle {
  template <class Type>
    requires(std::is_pointer_v<Type> || std::is_integral_v<Type>)
  operator Type() const {
    return (Type)object;
  }
};
struct HandleAddress {
  template <class Type>
  operator Type*() const {
    return (Type*)&object;
  }
};

/// Calls with the fewest further arguments that compile. A constructor's overloads take turns.
template <class Filler, class Call, class... Given>
bool attempt(bool takes_turns, Call call, Given... given) {
  if constexpr (requires { call(given...); }) {
    if constexpr (sizeof...(Given) < 8) {
      if (takes_turns && draw(2) == 0 && attempt<Filler>(true, call, given..., Filler{}))
        return true;
    }
    call(given...);
    return true;
  } else if constexpr (sizeof...(Given) < 12) {
    return attempt<Filler>(takes_turns, call, given..., Filler{});
  }
  return false;
}

/// False if no arguments were found that it takes.
bool make_call(int protocol, int call);

}  // namespace heddle_driver

int main() {
  using namespace heddle_driver;
  auto* const returned = static_cast<volatile int*>(
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  for (std::string line; std::getline(std::cin, line);) {
    *returned = 0;
    const pid_t child = fork();
    if (child == 0) {
      for (const int stream : {0, 1, 2}) dup2(open("/dev/null", O_RDWR), stream);
      closefrom(3);
      alarm(1);
      std::istringstream numbers(line);
      int protocol = 0;
      numbers >> protocol;
      for (int call = 0; numbers >> call >> seed; *returned = *returned + 1) {
        if (!make_call(protocol, call)) *returned = -1 - call, _exit(0);
      }
      _exit(0);
    }
    waitpid(child, nullptr, 0);
    std::printf("%d\n", *returned);
    std::fflush(stdout);
  }
}
