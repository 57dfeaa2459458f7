void *workspace();
int main() { return workspace() != workspace(); }
