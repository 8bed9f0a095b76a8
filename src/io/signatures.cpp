// Files that people take for tables but that rocwood does not read.
#include "io/bytes.hpp"
#include "io/errors.hpp"

namespace rocwood::reading {
namespace {

using std::string_view_literals::operator""sv;

struct Signature {
  std::string_view bytes;
  std::string_view kind;
  std::string_view remedy;
  std::size_t offset = 0;
};

constexpr std::string_view kExportAsCsv = "export the table as CSV";

constexpr Signature kSignatures[] = {
    {"1AY&SY", "packed with bzip2", "pipe it in with bzcat, and give - as the file", 4},
    {"\xfd\x37zXZ", "packed with xz", "pipe it in with xzcat, and give - as the file"},
    {"\x28\xb5\x2f\xfd", "packed with zstd", "pipe it in with zstdcat, and give - as the file"},
    {"\x1f\x8b", "packed with gzip twice", "unpack it with gunzip"},
    {"7z\xbc\xaf", "a 7-Zip archive", "unpack it"},
    {"ustar\0"sv, "a tar archive", "unpack it with tar -xf", 257},
    {"ustar  \0"sv, "a tar archive", "unpack it with tar -xf", 257},
    {"SQLite format 3", "an SQLite database", kExportAsCsv},
    {"\x89HDF", "an HDF5 file", kExportAsCsv},
    {"\x93NUMPY", "a NumPy array", kExportAsCsv},
    {"%PDF-", "a PDF document", kExportAsCsv},
    {"RDX3\n", "an R workspace", "export the table with write.csv()"},
    {"X\n\0\0\0"sv, "an R object (.rds)", "export the table with write.csv()"},
    {"\xff\xfe\0\0"sv, "UTF-32 text", "give --encoding utf-32"},
    {"<?xml", "XML", kExportAsCsv},
    {"<!DOCTYPE", "a web page", "download the raw file"},
    {"<!doctype", "a web page", "download the raw file"},
    {"<html", "a web page", "download the raw file"},
    {"{\"", "JSON", kExportAsCsv},
    {"{\n", "JSON", kExportAsCsv},
    {"[{", "JSON", kExportAsCsv},
    {"[\n", "JSON", kExportAsCsv},
    {"version https://git-lfs", "a Git LFS pointer", "fetch the file with git lfs pull"},
};

}  // namespace

void refuse_foreign_format(std::string_view opening) {
  for (const Signature& signature : kSignatures) {
    if (opening.size() > signature.offset &&
        opening.substr(signature.offset).starts_with(signature.bytes)) {
      throw msg::foreign_format(signature.kind, signature.remedy);
    }
  }
}

}  // namespace rocwood::reading
