//! A connection to one node or to a Cluster, behind one type.

use futures_util::future::try_join_all;
use redis::{
    Cmd, Pipeline, RedisFuture, RedisResult, Value,
    aio::{ConnectionLike, MultiplexedConnection},
    cluster_async::ClusterConnection,
};

#[derive(Clone)]
pub enum RedisConnection {
    Node(MultiplexedConnection),
    Cluster(ClusterConnection),
}

impl RedisConnection {
    /// Runs a pipeline and discards its replies. A Cluster takes a pipeline only for one slot, so
    /// there each command goes by itself, unless the pipeline is a transaction.
    pub async fn run(mut self, pipeline: &Pipeline) -> RedisResult<()> {
        if matches!(self, Self::Node(_)) || pipeline.is_transaction() {
            return pipeline.exec_async(&mut self).await;
        }
        let run_alone =
            |(command, mut conn): (Cmd, Self)| async move { command.exec_async(&mut conn).await };
        let commands =
            Vec::from_iter(pipeline.cmd_iter().map(|command| (command.clone(), self.clone())));
        try_join_all(commands.into_iter().map(run_alone)).await.map(drop)
    }
}

impl ConnectionLike for RedisConnection {
    fn req_packed_command<'a>(&'a mut self, command: &'a Cmd) -> RedisFuture<'a, Value> {
        match self {
            Self::Node(conn) => conn.req_packed_command(command),
            Self::Cluster(conn) => conn.req_packed_command(command),
        }
    }

    fn req_packed_commands<'a>(
        &'a mut self,
        pipeline: &'a Pipeline,
        offset: usize,
        count: usize,
    ) -> RedisFuture<'a, Vec<Value>> {
        match self {
            Self::Node(conn) => conn.req_packed_commands(pipeline, offset, count),
            Self::Cluster(conn) => conn.req_packed_commands(pipeline, offset, count),
        }
    }

    fn get_db(&self) -> i64 {
        match self {
            Self::Node(conn) => conn.get_db(),
            Self::Cluster(conn) => conn.get_db(),
        }
    }
}
