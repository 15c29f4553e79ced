#!/usr/bin/env bash
# A one-node Slurm on loopback, for the slow tier: slurm.sh FOLDER
# Needs root and Debian's slurmctld, slurmd and slurm-client. Runs until it is terminated.
set -euo pipefail
folder="$1"
host="$(hostname -s)"
mkdir -p "$folder/state" "$folder/spool"
cat > "$folder/slurm.conf" <<EOF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/none
CredType=cred/none
SlurmUser=root
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MinJobAge=3600
MpiDefault=none
ReturnToService=2
NodeName=$host NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000
PartitionName=test Nodes=$host Default=YES State=UP
EOF
# Snakemake's executor drops SLURM_CONF, so jobs look in the usual place. If a real
# configuration is there, this fails and leaves it alone.
ln -s "$folder/slurm.conf" /etc/slurm/slurm.conf
slurmctld -D > "$folder/slurmctld.log" 2>&1 &
controller=$!
slurmd -D > "$folder/slurmd.log" 2>&1 &
node=$!
trap 'rm /etc/slurm/slurm.conf; kill "$controller" "$node"' EXIT
wait
