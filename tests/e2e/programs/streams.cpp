#include <fstream>
#include <iostream>
#include <sstream>

int main() {
  std::ofstream("numbers") << 12 << std::flush;
  int number = 0;
  {
    std::ifstream in("numbers");
    in >> number;
    if (in.eof()) in.close();
  }
  std::fstream both;
  both.open("numbers");
  both.put('2');
  std::istringstream("3") >> number;
  return std::cout.fail() ? 1 : 0;
}
