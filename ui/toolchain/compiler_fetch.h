#pragma once

#include "base/finding.h"

#include <QObject>

namespace wd::ui {

/// Gets NVIDIA's compiler, from the network or from a folder, behind a dialog that can stop it.
class CompilerFetch : public QObject {
    Q_OBJECT
public:
    explicit CompilerFetch(QWidget* window);

    void fetch(const QString& wheelFolder = {});
    void takeFromFolder();
    /// Other remedies are left alone.
    void apply(const wd::QuickFix& quickFix);

signals:
    void arrived();

private:
    QWidget* m_window;
};

} // namespace wd::ui
