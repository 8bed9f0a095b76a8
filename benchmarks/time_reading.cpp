// Prints the rows of a table and the seconds that reading it took. read_csv.py runs it.
#include <chrono>
#include <exception>
#include <iostream>
#include <string>

#include "rocwood/read.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: time_reading FILE THREADS\n";
    return 2;
  }
  const auto start = std::chrono::steady_clock::now();
  const rocwood::Dataset data =
      rocwood::read_dataset(argv[1], {.label = "last"}, {}, {.threads = std::stoi(argv[2])});
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::cout << data.features.rows() << ' ' << taken.count() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
