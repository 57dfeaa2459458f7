int compute();
int Limit = compute();
