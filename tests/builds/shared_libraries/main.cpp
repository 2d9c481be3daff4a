void RunPlugin();

int main() { RunPlugin(); }
