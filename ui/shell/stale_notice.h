#pragma once

#include "ui/shell/services.h"

namespace wd::ui {

/// Says under a panel when the result in it is of another file, an older build or another launch.
class StaleNotice : public QObject {
public:
    /// `subject` begins the sentence, as in "These buffers are".
    StaleNotice(Services& services, QWidget& panel, QString subject);

    /// Without an origin, the panel holds no result.
    void setOrigin(std::optional<ResultOrigin> origin);

private:
    void update();

    Services& m_services;
    QWidget& m_panel;
    QString m_subject;
    std::optional<ResultOrigin> m_origin;
};

} // namespace wd::ui
