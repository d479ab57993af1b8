#pragma once

#include "formats/data_file.h"

namespace wd {

/// Follows "STRUCT.FIELD" into a MAT-file, one part at a time. Its functions throw a Failure.
class MatName {
public:
    MatName(const std::string& path, std::string name) : m_path(path), m_taken(path + ":"), m_rest(std::move(name)) {}

    /// Returns the next part, which must be one of `names`.
    std::string takePart(std::span<const std::string> names) {
        const std::string part = m_rest.substr(0, m_rest.find('.'));
        m_rest.erase(0, part.size() + 1);
        std::string chosen = chooseArray(m_taken, names, part);
        m_taken += chosen + ".";
        return chosen;
    }

    bool isWhole() const { return m_rest.empty(); }

    [[noreturn]] void rejectKind() const {
        raise(Code::BadData,
              fmt::format("{} is not {}.", m_taken.substr(0, m_taken.size() - 1),
                          isWhole() ? "a full array of numbers" : "a single struct, so it has no field " + m_rest),
              "Save a numeric or logical array, not a cell, text, sparse or struct array.", {m_path});
    }

private:
    std::string m_path;
    std::string m_taken;
    std::string m_rest;
};

} // namespace wd
