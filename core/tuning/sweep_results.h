#pragma once

#include "formats/csv_records.h"
#include "tuning/sweep_space.h"

namespace wd {

/// A Trial is the outcome of one variant.
struct Trial {
    enum class Status : std::uint8_t {
        Correct,
        Unchecked, ///< The variant ran, but the project expects nothing.
        Wrong,
        NotCompiled,
        NotLaunched,
        Faulted,
        TimedOut,
    };

    Variant variant;
    Status status = Status::NotLaunched;
    double medianMs = 0; ///< This is the sum over launches other than references, or 0 if they did not finish.
    double spreadMs = 0;
    double gigabytesPerSecond = 0;
    double gigaflops = 0;
    int registers = 0;
    std::vector<double> launchMs; ///< Each of the project's launches has its time here.
    std::string detail;           ///< The detail says what went wrong.
    bool isResumable = true;      ///< This is false if the variant read a header that the sweep's setup does not cover.

    bool isUsable() const { return status <= Status::Unchecked; }
};

/// Returns text such as "correct", "compile-error".
std::string_view nameOf(Trial::Status status);

/// A SizeCurve holds one kernel's times across the problem's sizes.
struct SizeCurve {
    std::string name;
    std::vector<std::pair<double, double>> points; ///< Each point is a size and milliseconds, sorted by size.
};

struct SweepResults {
    SweepSpace space;
    std::vector<std::string> launches; ///< These are the kernels' names in the project.
    std::string device;
    bool isGpu = false;
    /// The setup is two fingerprints with a hyphen between them. The first covers the sources, the rest of the project,
    /// the device and the cache's state. The second covers the headers, the data files and the compiler; older tables
    /// lack it.
    std::string setup;
    bool readsOtherFiles = false; ///< There is a header or a data file.
    std::vector<Trial> trials;
    std::vector<Trial> otherTrials; ///< These rows of a resumed table are outside the space, but stay in the table.

    /// Returns the space's variants that have no trial.
    std::vector<Variant> pending() const;
    /// Takes over the trials of an earlier sweep that hold for this one.
    void resume(const SweepResults& earlier);
    /// Returns the fastest trial that is not wrong. Across sizes, it is the values with the least geometric mean, at
    /// their last size.
    const Trial* best() const;
    /// Returns a curve for each launch and each combination of the other constants, if the sweep is across sizes.
    std::vector<SizeCurve> curves() const;
    /// Returns text such as "38 correct, 2 timeout. The fastest is BM = 64, at 1.2 ms."
    std::string summary() const;

    CsvRow csvHeader() const;
    std::string toCsv() const;
    /// Resumes from a table that toCsv() wrote.
    Result<void> resumeFromCsv(const TextFile& file);
};

} // namespace wd
