#pragma once

// Splits CSV text into rows and cells, for tables of numbers and for tables of records alike.

#include <string_view>
#include <vector>

namespace wd {

struct CsvRowText {
    int line = 0;
    std::string_view text;
};

/// Rows end at LF, CR or both, but not inside quotes. Blank rows are listed too.
std::vector<CsvRowText> splitCsvRows(std::string_view text);
/// Returns the cells without the spaces around them. They keep their quotes.
std::vector<std::string_view> splitCsvCells(std::string_view row, char separator);
/// Takes off the quotes around a cell. A quote inside it stays doubled.
std::string_view withoutQuotes(std::string_view cell);

} // namespace wd
