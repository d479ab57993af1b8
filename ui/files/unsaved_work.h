#pragma once

#include "os/files.h"

#include <QByteArray>

#include <span>

namespace wd::ui {

struct UnsavedText {
    TextFile saved; ///< What `text` was made from.
    bool isOnDisk = false;
    std::string text;
};

/// A project, or a bare source's launch form, as the text of a project file.
struct UnsavedForm {
    TextFile saved; ///< What `text` was made from. A bare source's has no path.
    std::string text;
};

/// All that a kill of the window would lose. A later release reads what an earlier one wrote.
struct UnsavedWork {
    std::vector<UnsavedText> texts;
    std::vector<UnsavedForm> forms; ///< The one in sight is last.

    /// Takes out the forms of bare sources, with the texts that only they need, if opening these files would replace
    /// them.
    UnsavedWork takeFormsReplacedBy(std::span<const std::string> files);

    /// Returns no bytes where there is no work.
    QByteArray encode() const;
    /// Reads the records that are whole.
    static UnsavedWork decode(const QByteArray& bytes);
};

} // namespace wd::ui
