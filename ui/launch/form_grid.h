#pragma once

#include "project/planner.h"

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>

namespace wd::ui {

/// Holds rows of editors that are bound to a project. Each row ends with its planned result or its problem.
class FormGrid : public QWidget {
    Q_OBJECT
public:
    using Getter = std::function<std::string(Project&)>;
    using Setter = std::function<void(Project&, const std::string&)>;

    explicit FormGrid(Project project);

    const Project& project() const { return m_project; }
    bool isTyping() const { return m_typedIn != nullptr; }
    void showProject(const Project& project);
    void showResults(const Planning& planning);

    QLineEdit* textEdit(const QString& name, const QString& tip, const Getter& get, const Setter& set);
    QLineEdit* textEdit(const QString& name, const QString& tip, const std::function<std::string&(Project&)>& text);
    void addHeading(const QString& text);
    /// `keys` name the entries of Planning::lines that the row shows.
    void addRow(const QString& label, const QString& name, const std::vector<QWidget*>& editors,
                std::vector<std::string> keys);

signals:
    void edited(const std::function<void(wd::Project&)>& edit);
    void editingFinished();

private:
    struct Row {
        QLabel* result = nullptr;
        std::vector<std::string> keys;
        QLineEdit* edit = nullptr;
    };

    Project m_project;
    QGridLayout* m_grid = new QGridLayout;
    std::vector<std::pair<QLineEdit*, Getter>> m_editors;
    std::vector<Row> m_rows;
    const QLineEdit* m_typedIn = nullptr;
};

} // namespace wd::ui
