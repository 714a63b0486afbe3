module labels;

string delegate(string) labeller(string prefix)
{
    return (string title) => prefix ~ title; // the label
}
