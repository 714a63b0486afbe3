// The containers of Qt 5. The comments are as in typed.cpp.
// clang-format off
#include <QHash>
#include <QList>
#include <QMap>
#include <QSet>
#include <QString>
#include <QVector>

struct Item {
    long id;
    double x, y;
};

int main()
{
    QString text(100, QChar('x')); // is: QString
    QByteArray bytes(100, 'x'); // is: QByteArray
    QList<Item> list;
    QMap<int, Item> map;
    QHash<int, Item> table;
    QSet<long> set;
    QVector<Item> vector(3); // is: QVector<Item> storage
    QVector<QString> texts(1, text); // is: QVector<QString> storage
    list.append(Item{}); // is: QList<Item> storage; Item
    map[1]; // is: QMap<int, Item> header; QMap<int, Item> node
    table[1]; // is: QHash<int, Item> table; QHash<int, Item> node
    table[2]; // is: QHash<int, Item> node
    set.reserve(1);
    set.insert(1); // is: QSet<long> node
}
