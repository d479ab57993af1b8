#pragma once

#include "listing/listing.h"
#include "ui/code/code_editor.h"

namespace wd::ui {

/// PTX or SASS to read. Hidden lines keep their numbers, so a line here is that line of the listing.
class ListingView : public CodeEditor {
    Q_OBJECT
public:
    struct Options {
        bool hidesDirectives = false;
        bool showsPlainNames = false;
    };

    explicit ListingView(Language language, QWidget* parent = nullptr);

    const Listing& listing() const { return m_listing; }
    void setListing(Listing listing);
    void setOptions(Options options);
    /// Scrolls the function to the top, unless it is the one that was last asked for.
    void turnTo(const std::string& function);

signals:
    void visibilityChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void render();

    Listing m_listing;
    Options m_options;
    std::string m_function;
};

} // namespace wd::ui
