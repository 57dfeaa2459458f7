int compute() { return 21; }
int Old = compute();
