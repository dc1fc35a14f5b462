// libraries: -lpci
// Reads a member that moved. The header has it under a comment that calls it internal.
#include <pci/pci.h>

int main(void)
{
    struct pci_access *access = pci_alloc();
    access->method = PCI_ACCESS_DUMP;
    pci_set_param(access, "dump.name", "/dev/null");
    pci_init(access);
    return pci_get_dev(access, 0, 0, 0, 0)->access != access;
}
