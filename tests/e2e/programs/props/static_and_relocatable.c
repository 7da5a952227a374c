// flags: -static-pie
int main(void) {}
