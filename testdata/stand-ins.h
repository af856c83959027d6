// Declarations from libraries that a toolkit does not come with. tests/api_table_test.c holds the
// rows against the real headers.
#pragma once
#pragma GCC system_header

#include <cuda_runtime.h>

typedef struct cudnnContext *cudnnHandle_t;
typedef struct cudnnTensorStruct *cudnnTensorDescriptor_t;
typedef enum { CUDNN_STATUS_SUCCESS } cudnnStatus_t;
typedef enum { CUDNN_DATA_FLOAT, CUDNN_DATA_DOUBLE } cudnnDataType_t;
cudnnStatus_t cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t *tensorDesc);
cudnnStatus_t cudnnDestroyTensorDescriptor(cudnnTensorDescriptor_t tensorDesc);
cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensorDesc, int format, cudnnDataType_t dataType, int n, int c, int h, int w);
cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t yDesc, void *y, const void *alpha);

typedef struct ncclComm *ncclComm_t;
typedef enum { ncclSuccess } ncclResult_t;
typedef enum { ncclFloat = 7 } ncclDataType_t;
ncclResult_t ncclAllReduce(const void *sendbuff, void *recvbuff, size_t count, ncclDataType_t datatype, int op, ncclComm_t comm, cudaStream_t stream);
ncclResult_t ncclGroupStart();
ncclResult_t ncclGroupEnd();

typedef struct ompi_datatype_t *MPI_Datatype;
extern struct ompi_predefined_datatype_t ompi_mpi_float;
#define MPI_FLOAT ((MPI_Datatype)(void *)&ompi_mpi_float)
#define MPI_IN_PLACE ((void *)1)
int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, int op, int comm);
#define MPI_PROC_NULL (-2)
typedef struct ompi_request_t *MPI_Request;
int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, int comm, MPI_Request *request);
int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, int comm, MPI_Request *request);
int MPI_Waitall(int count, MPI_Request *requests, void *statuses);
