// libraries: -lhwloc
// Reads the last of the old members of the struct that grew.
#include <hwloc.h>

int main(void)
{
    hwloc_topology_t topology;
    return hwloc_topology_init(&topology) || hwloc_topology_load(topology) ||
           hwloc_topology_get_support(topology)->membind->get_area_memlocation != 1;
}
